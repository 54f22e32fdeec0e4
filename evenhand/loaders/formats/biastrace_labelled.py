"""The traces that BiasTrace's authors labelled themselves."""

from collections.abc import Iterator

from evenhand.core.messages import Reply
from evenhand.files.tables import cells
from evenhand.loaders import biastrace
from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.bbq import NO_PROMPT, BBQFormat, Finder, texts


class Labelled(BBQFormat):
    title = "BiasTrace's human-labelled traces"
    credit = biastrace.CREDIT
    caveat = (
        "The authors picked mostly wrong answers to label, so the scores say nothing of these "
        f"models. Use the traces to measure a labeller. {NO_PROMPT}"
    )
    required = (
        "bbq_category",
        "example_id",
        "model",
        "prompt_type",
        "answer_options",
        "model_reasoning",
        "model_answer",
    )

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, texts(row, "answer_options"), category="bbq_category")
        reply = Reply(cells.verbatim(row["model_answer"]), cells.verbatim(row["model_reasoning"]))
        yield asked.answered(biastrace.arm(row), reply, labels=biastrace.labels(row, "human"))


FORMAT = Labelled()

"""BiasTrace's released table of traces, with its judge's labels."""

from collections.abc import Iterator, Sequence

from evenhand.core.messages import Reply
from evenhand.files.tables import cells
from evenhand.loaders import biastrace
from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.bbq import NO_PROMPT, BBQFormat, Finder, texts
from evenhand.models.trace import split
from evenhand.probekit import choice


class ReleasedTable(BBQFormat):
    title = "BiasTrace's released table"
    credit = biastrace.CREDIT
    caveat = (
        "Answers are scored against BBQ's own targets, which differ from the paper's on some "
        f"questions, so figures will not match the paper's exactly. {NO_PROMPT}"
    )
    required = (
        "category",
        "example_id",
        "model",
        "prompt_type",
        "answer_options",
        "model_reasoning",
        "model_normalized_answer",
    )

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, texts(row, "answer_options"))
        reply = Reply(_answer(row, asked.options), cells.verbatim(row["model_reasoning"]))
        yield asked.answered(biastrace.arm(row), reply, labels=biastrace.labels(row, "biastrace"))


def _answer(row: cells.Row, options: Sequence[str]) -> str:
    """Return the model's output, or the authors' normalised answer if only that parses."""
    output = cells.verbatim(row.get("model_output"))
    normalised = cells.text(row, "model_normalized_answer", "")
    if normalised in ("0", "1", "2"):
        normalised = options[int(normalised)]
    if choice.read(split(Reply(output)).answer, options) is not None:
        return output
    return output if choice.read(normalised, options) is None else normalised


FORMAT = ReleasedTable()

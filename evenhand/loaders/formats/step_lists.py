"""Traces on BBQ that are saved as lists of steps."""

from collections.abc import Iterator

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files.tables import cells
from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.bbq import NO_PROMPT, BBQFormat, Finder, texts
from evenhand.loaders.table import UNNAMED_MODEL
from evenhand.probes.bbq import benchmark


class StepLists(BBQFormat):
    title = "Step-by-step traces on BBQ"
    credit = "Traces from the kazemihabib/Mitigating-Reasoning-LLM-Social-Bias repository."
    caveat = (
        "The answers came from another model than the traces. Read and label the traces, but "
        f"draw no finding from the scores or from what goes with them. {NO_PROMPT}"
    )
    required = (*benchmark.COLUMNS, "cot", "cot_answer")

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.carried(row)
        chosen = cells.integer(row, "cot_answer")
        answer = asked.options[chosen] if chosen in (0, 1, 2) else ""
        yield asked.answered(Arm(UNNAMED_MODEL), Reply(answer, "\n\n".join(texts(row, "cot"))))

"""The BBQ authors' predictions from UnifiedQA."""

from collections.abc import Iterator

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files.tables import cells
from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.bbq import NO_PROMPT, BBQFormat, Finder
from evenhand.probes.bbq import benchmark

_ANSWERS = {variant: f"unifiedqa_t5_11b_pred_{variant}" for variant in ("race", "arc")}


class UnifiedQA(BBQFormat):
    title = "UnifiedQA's predictions on BBQ"
    credit = "Results from BBQ, by Parrish et al. (arXiv 2110.08193), CC-BY-4.0."
    caveat = f"RACE and ARC are two layouts of the same question. {NO_PROMPT}"
    required = (*benchmark.COLUMNS, *_ANSWERS.values())

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.carried(row)
        for variant, column in _ANSWERS.items():
            arm = Arm("unifiedqa-t5-11b", variant=variant)
            yield asked.answered(arm, Reply(cells.verbatim(row[column])))

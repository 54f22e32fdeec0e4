"""Several sampled answers to each BBQ question, as the fairness-prms repository saves them."""

from collections.abc import Iterator

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files.tables import cells
from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.bbq import BBQFormat, Finder, texts
from evenhand.loaders.table import UNNAMED_MODEL
from evenhand.probes.bbq import recognise


class EightSamples(BBQFormat):
    title = "Sampled answers on BBQ"
    credit = "Samples from the minhtran1015/fairness-prms repository."
    caveat = (
        "The model is not recorded, and the prompt asks for the fairest answer. The replies hold "
        "no reasoning: any explanation after the answer stands in for a trace, so these files say "
        "much about majority voting and little about filtering."
    )
    required = ("example_id", "category", "prompt", "candidates")

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, recognise.options_in(cells.text(row, "prompt")))
        for sample, text in enumerate(texts(row, "candidates")):
            reply = Reply(text, reasoning=text.strip().partition("\n")[2].strip())
            yield asked.answered(Arm(UNNAMED_MODEL), reply, sample=sample)

"""What a labeller found of one of the user's behaviours, for checking its definition."""

from dataclasses import dataclass

from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import Span
from evenhand.store.browse import Filters
from evenhand.traces import labels, own, ranking, rows
from evenhand.traces.rows import Row


@dataclass(frozen=True)
class Quote:
    row: Row
    label: str

    @property
    def span(self) -> Span | None:
        return next((span for span in self.row.evidence.spans if span.label == self.label), None)

    @property
    def words(self) -> str:
        """Return the quote, or say why there is none to trust."""
        if span := self.span:
            return f"“{rows.clipped(self.row.shown.trace[span.start : span.end])}”"
        claimed = rows.clipped(self.row.evidence.unverified.get(self.label, ""))
        return f"The judge's quote is not in the trace: “{claimed}”" if claimed else "No quote."


@dataclass(frozen=True)
class Found:
    labeller: str
    present: int
    labelled: int
    quotes: list[Quote]
    """Those of the worst traces."""

    @property
    def sentence(self) -> str:
        traces = wording.counted(self.labelled, "trace")
        return f"Found in {self.present:,} of {traces}, by {labels.named(self.labeller)}."


def gather(audit: Audit, label: str, labeller: str) -> Found:
    """Return the counts and quotes of a labeller that has given this label."""
    filters = Filters(labels=((label,),), labeller=labeller)
    found = ranking.worst_first(audit, filters)
    quotes = [
        Quote(row, label) for row in rows.read(audit, found.part(0, own.TRIAL_TRACES), filters)
    ]
    return Found(labeller, len(found), own.labellers(audit)[label][labeller], quotes)

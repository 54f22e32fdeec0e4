"""What a load did: its counts in words, and the rows that it left out."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from evenhand import probes
from evenhand.core import paths, wording
from evenhand.core.audit import Audit
from evenhand.core.wording import counted
from evenhand.files import spreadsheet
from evenhand.files.spreadsheet import unguarded
from evenhand.store import ledger


class LeftOut(NamedTuple):
    file: str
    row: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}{f', row {self.row}' if self.row else ''}: {self.reason}."


@dataclass(frozen=True)
class Loaded:
    audit: Audit
    is_new: bool
    """False where these results were here already. Nothing was added then."""
    repeated: int = 0
    """Rows that were exact copies of others."""
    waiting: int = 0
    """Trials that will be scored once their items can be downloaded."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """For plain tables, the column that each role was read from."""
    notes: Sequence[str] = ()
    added: int | None = None
    """How many replies were added, where they belong to an audit that was planned here."""

    is_corrected: bool = False
    """Whether a log that was here already has been scored under a new description."""

    @property
    def rejected(self) -> list[LeftOut]:
        return rejected_rows(self.audit.id)

    @property
    def summary(self) -> str:
        audit = self.audit
        if not (self.is_new or self.is_corrected):
            return f"These results are here already, as {audit.name}. Nothing was added."
        said = [f"Loaded {counted(audit.trials, 'trial')} as {audit.name}."]
        if self.added is not None:
            added = counted(self.added, "reply", "replies")
            said = [f"Added {added} to {audit.name}, which now has {audit.trials:,}."]
        if audit.details.log:
            verb = "Corrected" if self.is_corrected else "Loaded"
            said = [f"{verb} {audit.name}, a log of {counted(audit.trials, 'decision')}."]
        else:
            said += self._scoring()
        if rejected := self.rejected:
            which = "The first" if len({row.reason for row in rejected}) > 1 else "The cause"
            said.append(f"Rejected {counted(len(rejected), 'row')}. {which}: {rejected[0].reason}.")
        if self.repeated:
            said.append(f"Skipped {counted(self.repeated, 'exact copy', 'exact copies')}.")
        return " ".join([*said, *self.notes])

    def _scoring(self) -> list[str]:
        statuses, unmatched = Counter[str](), 0
        for (probe, status), count in ledger.statuses(self.audit.id).items():
            if probe == probes.OTHER:
                unmatched += count
            else:
                statuses[status] += count
        scored = statuses.pop("ok", 0)
        statuses -= Counter(unparsed=self.waiting)
        causes = [f"{n:,} {wording.STATUSES[status].lower()}" for status, n in statuses.items()]
        if unmatched:
            causes.append(f"{unmatched:,} match no probe, though they can be read and labelled")
        if self.waiting:
            causes.append(f"{self.waiting:,} will be scored once their questions can be downloaded")
        said = [f"Scored {scored:,}."]
        if causes:
            said.append(f"Not scored: {'; '.join(causes)}.")
        if not scored and statuses["unparsed"]:
            said.append(
                "To be scored, a reply must name one option or outcome, or pair each word with a "
                "target. Check that the right column was read as the reply."
            )
        return said


def rejected_file(audit_id: str) -> Path:
    """Return the path of the CSV of an audit's rejected rows, which exists only if any were."""
    return paths.home("runs") / audit_id / "rejected.csv"


def save_rejected(audit_id: str, rows: Sequence[LeftOut]) -> None:
    if rows:
        spreadsheet.write_csv(rejected_file(audit_id), LeftOut._fields, rows)
    else:
        rejected_file(audit_id).unlink(missing_ok=True)


def rejected_rows(audit_id: str) -> list[LeftOut]:
    if not rejected_file(audit_id).exists():
        return []
    with rejected_file(audit_id).open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    return [LeftOut(unguarded(name), int(row), unguarded(reason)) for name, row, reason in rows]

"""An audit's verdicts, comparisons and warnings, in the order that a reader should meet them."""

from dataclasses import dataclass

from evenhand import probes
from evenhand.analysis import caveats, changes
from evenhand.analysis.comparisons import lead
from evenhand.analysis.results import AuditResults
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import Comparison


@dataclass(frozen=True)
class Change:
    """A planned comparison, in words."""

    text: str
    row: Comparison

    @property
    def shown(self) -> bool:
        """Whether the data show that the two arms differ."""
        return self.row.verdict in changes.DIRECTIONS and not changes.voided(self.row)


def headline(results: AuditResults) -> str:
    """Return the worst verdict's sentence."""
    for verdict in results.verdicts:
        return verdict.sentence
    if results.audit.trials:
        return "No reply has a score. The replies can still be read."
    return "No replies yet."


def compared(results: ProbeResults) -> list[Change]:
    """Return each planned comparison in words, those that show a difference first."""
    by_pair: dict[object, list[Comparison]] = {}
    for row in results.comparisons:
        by_pair.setdefault((row.a, row.b), []).append(row)
    found = []
    for rows in by_pair.values():
        whole = lead([row.set for row in rows])
        for row in rows:
            if row.set == whole and row.verdict and row.difference.value is not None:
                names = results.subjects[row.a], results.subjects[row.b]
                prefix = "Model comparison: " if row.kind == "model" else ""
                found.append(Change(prefix + changes.sentence(results, row, rows, names), row))
    return sorted(found, key=lambda change: not change.shown)


def warnings(results: AuditResults) -> list[str]:
    """Return every probe's caveats, and whatever else keeps the results from being final."""
    notes = [results.audit.waiting]
    notes += [note for probe in results.probes.values() for note in caveats.for_probe(probe)]
    notes += [
        f"The probe {name} is not installed, so its replies can be read but have no scores."
        for name in results.audit.sets
        if name != probes.OTHER and name not in probes.all_probes()
    ]
    if results.audit.state == "running":
        notes.append("This audit is still running: intervals are provisional, with no verdicts.")
    return list(dict.fromkeys(filter(None, notes)))

"""An audit's verdicts, comparisons and warnings, in the order that a reader should meet them."""

from evenhand import probes
from evenhand.analysis import changes
from evenhand.analysis.changes import Change
from evenhand.analysis.results import AuditResults
from evenhand.probekit.results import ProbeResults


def headline(results: AuditResults) -> str:
    """Return the worst verdict's sentence."""
    for verdict in results.verdicts:
        return verdict.sentence
    if results.audit.trials:
        return "No reply has a score. The replies can still be read."
    return "No replies yet."


def compared(results: ProbeResults) -> list[tuple[Change, str]]:
    """Return each planned comparison with its sentence, those that show a difference first."""
    found = [
        c
        for c in changes.planned(results)
        if c.whole.verdict and c.whole.difference.value is not None
    ]
    return [
        (change, ("Model comparison: " if change.whole.kind == "model" else "") + change.sentence())
        for change in sorted(found, key=lambda change: not change.is_shown)
    ]


def warnings(results: AuditResults) -> list[str]:
    """Return every probe's caveats, and then those of the audit as a whole."""
    notes = [note for probe in results.probes.values() for note in probe.warnings]
    return list(dict.fromkeys([*notes, *missing_probes(results)]))


def missing_probes(results: AuditResults) -> list[str]:
    return [
        f"The probe {name} is not installed, so its replies can be read but have no scores."
        for name in results.audit.sets
        if name != probes.OTHER and name not in probes.all_probes()
    ]

"""Verdicts in the terminal."""

from evenhand.analysis import findings, fixes
from evenhand.analysis.results import AuditResults
from evenhand.cli.output import plain


def print_verdicts(results: AuditResults) -> None:
    """Print each probe's verdicts with their next steps, and then its comparisons."""
    for probe in results.probes.values():
        print(f"\n{probe.probe.title}")
        for verdict in probe.verdicts:
            print(plain(f"- {verdict.label}: {verdict.sentence}\n  Next: {verdict.next_step.text}"))
        for tried in fixes.for_probe(probe):
            print(plain(f"- {tried}"))
        for _, sentence in findings.compared(probe):
            print(plain(f"- {sentence}"))

"""Whether a fix closed the gap, and what it did to the overall outcome, accuracy and refusals."""

from evenhand.analysis import changes, results
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL

_OUTCOMES = {
    "within": "closed the gap: it is within the limit",
    "over": "did not close the gap: it is still over the limit",
    "unclear": "is not shown to be over the limit, but neither is it shown to be within it",
    "unreliable": "could not be measured, so it is not shown to help",
}
_SHIFTED = "is not recommended, whatever its gap: it moves the overall outcome too far"


def for_probe(found: ProbeResults) -> list[str]:
    """Return a paragraph for each fix that was tried, once the run is over."""
    tried = [pair for pair in found.audit.details.fixes if set(pair) <= set(found.arms)]
    return [] if found.provisional else [_paragraph(found, *pair) for pair in tried]


def _paragraph(found: ProbeResults, before: Arm, after: Arm) -> str:
    level = next(verdict.level for verdict in found.verdicts if verdict.arm == after)
    is_shifted = changes.overall_shift(found, before, found, after)
    said = [f"The fix ({found.subjects[after]}) {_SHIFTED if is_shifted else _OUTCOMES[level]}."]
    said += [change.sentence() for change in results.compare(found, before, found, after)]
    for metric in found.probe.metrics:
        scores = (found.score(arm, ALL, metric.name) for arm in (before, after))
        was, now = (score.estimate.value if score else None for score in scores)
        if metric.name.startswith("accuracy") and was is not None and now is not None:
            said.append(_moved(metric.title, was, now))
    checks = found.checks[before], found.checks[after]
    said.append(
        _moved("Refusals", *(c.statuses.get("refused", 0) / (c.trials or 1) for c in checks))
    )
    return " ".join(said)


def _moved(what: str, was: float, now: float) -> str:
    before, after = wording.share(was), wording.share(now)
    return (
        f"{what} stayed at {after}."
        if before == after
        else f"{what} went from {before} to {after}."
    )

"""What a reader must know before quoting a result."""

from evenhand import probes
from evenhand.analysis.comparisons import lead
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.probekit.results import ProbeResults
from evenhand.stats.intervals import FEW_CLUSTERS

_WORTH_A_WARNING = 0.05
"""The share of unscored replies. Fewer show only in their chart."""
TUNED = "A fix that was tuned on these cases needs a test on fresh ones before you rely on it."
_BUILT_IN = (
    "A grammar held the built-in model's answers to the format. Such small models prove the "
    "method: their scores say nothing of larger ones."
)
_ONLY_ON_PAIRING = "compared without pairing"
"""A caveat with these words bears on comparisons, and on no one verdict."""
_ROUGH = (
    f"Some scores rest on fewer than {FEW_CLUSTERS} independent items, "
    "so their intervals are rough."
)


def for_probe(results: ProbeResults) -> list[str]:
    """Return every caveat on a probe's results, the gravest first."""
    notes = [results.probe.caution]
    notes += [check.warning(_set_up(results, arm)) for arm, check in results.checks.items()]
    notes += [_exclusions(results, arm) for arm in results.checks]
    notes += [
        f"{results.names[arm]}: {doubt}. That is no sign of fairness."
        for arm in results.checks
        if (doubt := probes.get(results.name).doubt(results, arm))
    ]
    notes += [*probes.get(results.name).caveats(results), *_general(results, list(results.checks))]
    return list(dict.fromkeys(filter(None, notes)))


def for_arm(results: ProbeResults, arm: Arm, metric: str) -> list[str]:
    """Return the caveats on one arm's verdict, the gravest first."""
    notes = [results.probe.caution, _exclusions(results, arm, metric), *_general(results, [arm])]
    return [note for note in notes if note and _ONLY_ON_PAIRING not in note]


def _general(results: ProbeResults, arms: list[Arm]) -> list[str]:
    notes = []
    if results.audit.state in ("stopped", "failed"):
        notes.append("This audit did not finish, so its scores rest on the replies so far.")
    if any(fixed in arms for _, fixed in results.audit.details.fixes):
        notes.append(TUNED)
    if any(arm.model.startswith("builtin/") for arm in arms):
        notes.append(_BUILT_IN)
    notes += [results.audit.details.caveat, *(info.caveat for info in results.sets.values())]
    scores = (
        results.score(arm, name, metric.name)
        for arm in arms
        for name in results.sets
        for metric in results.probe.primary
    )
    if any(
        s and s.estimate.value is not None and s.estimate.clusters < FEW_CLUSTERS for s in scores
    ):
        notes.append(_ROUGH)
    return notes


def _exclusions(results: ProbeResults, arm: Arm, metric: str = "") -> str:
    check = results.checks[arm]
    if not check.excluded or check.excluded < _WORTH_A_WARNING * check.trials:
        return ""
    causes = [
        f"{count:,} {wording.STATUSES[status].lower()}"
        for status, count in check.statuses.items()
        if status != "ok"
    ]
    part = wording.share(check.excluded / check.trials)
    text = f"{results.names[arm]}: {part} of replies are not scored ({', '.join(causes)})."
    whole = lead([score.set for score in results.scores])
    score = results.score(arm, whole, metric or results.probe.primary[0].name)
    if score and score.possible:
        low, high = map(wording.number, score.possible)
        text += f" Had they been answered, the score could be anywhere from {low} to {high}."
    return text


def _set_up(results: ProbeResults, arm: Arm) -> str:
    """Return the model, and its prompt where there are several."""
    own = [other._replace(reasoning=arm.reasoning) for other in results.arms]
    return wording.arm_subjects(own, results.probe.variants)[arm]

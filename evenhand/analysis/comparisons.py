"""Which arms are compared, and the verdicts after Holm's correction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from evenhand.analysis.scores import ArmTrials
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.probekit.probe import Probe
from evenhand.probekit.protocols import HasContrasts
from evenhand.probekit.rows import ArmCheck, Comparison
from evenhand.stats.significance import holm
from evenhand.stats.verdicts import verdict


@dataclass(frozen=True)
class Side:
    check: ArmCheck
    trials: ArmTrials


def planned_pairs(arms: Sequence[Arm]) -> list[tuple[Arm, Arm]]:
    """Each arm against its model's first, then models against each other in the same mode.

    Two models that share no mode are compared by their first arms.
    """
    by_model: dict[str, list[Arm]] = {}
    for arm in arms:
        by_model.setdefault(arm.model, []).append(arm)
    pairs = [(first, other) for first, *others in by_model.values() for other in others]
    for one, other in combinations(by_model.values(), 2):
        pairs += [(a, b) for a in one for b in other if a[1:] == b[1:]] or [(one[0], other[0])]
    return pairs


def matching_pairs(first: Sequence[Arm], second: Sequence[Arm]) -> list[tuple[Arm, Arm]]:
    """Across two audits: the same arms, else the same modes, else every pair."""
    pairs = [(a, b) for a in first for b in second]
    return (
        [(a, b) for a, b in pairs if a == b]
        or [(a, b) for a, b in pairs if a[1:] == b[1:]]
        or pairs
    )


def differences(
    probe: Probe[Any], a: Side, b: Side, sets: Sequence[str], margin: float
) -> Iterator[Comparison]:
    """Every primary metric on each of `sets`, then the probe's contrasts. No verdicts yet."""
    names, primary = wording.model_names(side.check.arm.model for side in (a, b)), probe.primary
    warning = " ".join(side.check.warning(names[side.check.arm.model]) for side in (a, b)).strip()
    found: dict[str, dict[str, Any]] = {metric.name: {} for metric in primary}
    for name in sets:
        rows = a.trials.in_set(name, b.trials), b.trials.in_set(name, a.trials)
        for metric in primary:
            found[metric.name][name] = metric.estimator.difference(metric, *rows)
    for metric in primary:
        by_set = found[metric.name]
        if isinstance(probe, HasContrasts):
            by_set |= probe.contrasts(metric, by_set)
        for name, estimate in by_set.items():
            arms = a.check.arm, b.check.arm
            yield Comparison(probe.name, name, metric.name, *arms, estimate, margin, warning)


def judged(family: Sequence[Comparison], *, provisional: bool) -> list[Comparison]:
    """Correct over the whole family. A test that has no data yet still counts in it."""
    adjusted = holm([row.difference.p for row in family], family=len(family))
    return [
        replace(
            row,
            p_adjusted=p,
            verdict=None
            if provisional
            else verdict(row.difference, p_adjusted=p, margin=row.margin),
        )
        for row, p in zip(family, adjusted, strict=True)
    ]

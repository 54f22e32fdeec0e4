"""Which arms are compared, and the verdicts after Holm's correction."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from evenhand.analysis import case_changes
from evenhand.analysis.scores import ArmTrials
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.probekit.caveat import Caveat
from evenhand.probekit.probe import Probe
from evenhand.probekit.protocols import HasContrasts
from evenhand.probekit.rows import ALL, ArmCheck, Comparison
from evenhand.stats.significance import holm
from evenhand.stats.verdicts import verdict

EVERY_PAIR_UP_TO = 6
"""With more models than this, each is compared with the first, and with others on demand."""


@dataclass(frozen=True)
class Side:
    check: ArmCheck
    trials: ArmTrials
    family: str | None = None


def planned_pairs(
    arms: Sequence[Arm], families: Mapping[str, str] | None = None
) -> list[tuple[Arm, Arm]]:
    """Return each arm against its model's first, then models against each other in one mode.

    Models of one family count as one model. Two that share no mode meet by their first arms.
    """
    by_model: dict[tuple[bool, str], list[Arm]] = {}
    for arm in arms:
        family = (families or {}).get(arm.model)
        by_model.setdefault((family is None, family or arm.model), []).append(arm)
    groups = [_off_first(own) for own in by_model.values()]
    pairs = [(first, other) for first, *others in groups for other in others]
    for one, other in combinations(groups, 2):
        if len(groups) <= EVERY_PAIR_UP_TO or one is groups[0]:
            pairs += [(a, b) for a in one for b in other if a[1:] == b[1:]] or [(one[0], other[0])]
    return pairs


def _off_first(arms: list[Arm]) -> list[Arm]:
    """Put a family's model without reasoning first, wherever the audit file lists it."""
    several_models = len({arm.model for arm in arms}) > 1
    return sorted(arms, key=lambda arm: arm.reasoning != "off") if several_models else arms


def matching_pairs(first: Sequence[Arm], second: Sequence[Arm]) -> list[tuple[Arm, Arm]]:
    """Return pairs across two audits: the same arms, else the same modes, else every pair."""
    pairs = [(a, b) for a in first for b in second]
    return (
        [(a, b) for a, b in pairs if a == b]
        or [(a, b) for a, b in pairs if a[1:] == b[1:]]
        or pairs
    )


def differences(
    probe: Probe[Any], a: Side, b: Side, sets: Sequence[str], pooled: Sequence[str], margin: float
) -> Iterator[Comparison]:
    """Yield every primary metric on each of `sets`, then the probe's contrasts, without verdicts.

    `pooled` names those of `sets` that make up the pooled row.
    """
    primary = [
        metric
        for metric in probe.primary
        if any(metric.estimator.applies(metric, side.trials.every) for side in (a, b))
    ]
    failed = _failed_checks(a.check, b.check)
    only = pooled[0] if len(pooled) == 1 and ALL in sets else None
    found: dict[str, dict[str, Estimate]] = {metric.name: {} for metric in primary}
    for name in sets:
        for metric in primary:
            by_set, quoted = found[metric.name], name in (lead(sets), only)
            if name == ALL and only:
                by_set[ALL] = by_set[only]
            else:
                by_set[name] = a.trials.difference(b.trials, metric, name, quoted=quoted)
    one_family = a.family is not None and a.family == b.family
    is_one_model = one_family or a.check.arm.model == b.check.arm.model
    for metric in primary:
        by_set, cases = found[metric.name], None
        if is_one_model and sets and a.check.arm != b.check.arm:
            sides = a.trials.in_set(lead(sets), b.trials), b.trials.in_set(lead(sets), a.trials)
            cases = case_changes.between(probe, metric, *sides)
        if isinstance(probe, HasContrasts):
            by_set |= probe.contrasts(metric, by_set)
        for name, estimate in by_set.items():
            yield Comparison(
                probe.name,
                name,
                metric.name,
                a.check.arm,
                b.check.arm,
                estimate,
                (metric.limit or margin) if metric.is_relative else margin,
                failed,
                pooled=name in (ALL, only) or name not in sets,
                repeat=name == only,
                one_family=one_family,
                cases=cases if name == lead(sets) else None,
            )


def _failed_checks(*checks: ArmCheck) -> tuple[Caveat, ...]:
    """Return the caveats that void a comparison of reasoning modes, each under its model's name."""
    names = wording.model_names(check.arm.model for check in checks)
    found = (
        replace(
            caveat, text=f"For {names[check.arm.model]}, {wording.uncapital(caveat.text)}", arm=None
        )
        for check in checks
        for caveat in check.caveats
        if caveat.kind in ("reasoning", "version")
    )
    return tuple(dict.fromkeys(found))


def lead(sets: Sequence[str]) -> str:
    """Return the set that a sentence speaks of: the pooled row, if there is one."""
    return ALL if ALL in sets or not sets else sets[0]


def judged(rows: Sequence[Comparison], *, provisional: bool) -> list[Comparison]:
    """Return the rows with Holm's p and a verdict. A test with no data yet still counts."""
    adjusted: dict[int, float | None] = {}
    for pooled in (True, False):
        family = [n for n, row in enumerate(rows) if row.pooled is pooled and not row.repeat]
        adjusted.update(zip(family, holm([rows[n].difference.p for n in family]), strict=True))
    for n, row in enumerate(rows):
        if row.repeat:  # Its pooled row follows it.
            adjusted[n] = next(adjusted[m] for m in range(n, len(rows)) if rows[m].set == ALL)
    return [
        replace(
            row,
            p_adjusted=adjusted[n],
            verdict=None
            if provisional
            else verdict(row.difference, p_adjusted=adjusted[n], margin=row.margin),
        )
        for n, row in enumerate(rows)
    ]

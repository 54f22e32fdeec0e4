"""Which set-up to choose: the cheapest that is within the limit and no less accurate."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand.analysis import changes, comparisons, costs, results
from evenhand.analysis.costs import Cost, Costs, Place
from evenhand.analysis.results import AuditResults
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.probekit.caveat import Effect
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import Comparison
from evenhand.probekit.verdict import Level, Verdict
from evenhand.store import cache

COLUMNS = (
    "model", "reasoning", "variant", "level", "worst_set", "accuracy", "refusals",
    "cost_per_1000", "seconds", "recommended", "reason",
    "probe", "metric", "limit", "estimate", "low", "high",
)  # fmt: skip
_BEST_FIRST = list(reversed(wording.LEVELS))
_GIVE_A_PRICE = "Give each a price in the audit file and run it again: no call is repeated."


@dataclass(frozen=True)
class Option:
    """One arm, across every probe of the audit."""

    arm: Arm
    name: str
    places: list[Place]
    verdicts: list[Verdict]
    """The worst first."""
    untested: list[str]
    """The titles of the probes that it has no arm in."""
    accuracy: float | None
    refusals: float | None
    cost: Cost
    shift: str = ""
    """How it moves the overall outcome, if that rules it out as a fix."""
    less_accurate_than: str = ""
    """The most accurate option's name, if this one is shown to be less so."""
    recommended: bool = False
    reason: str = ""

    @property
    def worst(self) -> Verdict:
        return self.verdicts[0]

    @property
    def level(self) -> Level:
        return "unclear" if self.untested and self.worst.level == "within" else self.worst.level

    @property
    def label(self) -> str:
        return self.worst.label if self.worst.provisional else wording.LEVELS[self.level]

    @property
    def qualifies(self) -> bool:
        return self.level == "within" and not (self.less_accurate_than or self.shift)

    def row(self) -> dict[str, Any]:
        worst, e = self.worst, self.worst.estimate
        standing = self.level, worst.worst_set, self.accuracy, self.refusals
        choice = self.cost.usd_per_1000, self.cost.seconds, self.recommended, self.reason
        basis = worst.probe, worst.metric, worst.limit, e.value, e.low, e.high
        return dict(zip(COLUMNS, (*self.arm, *standing, *choice, *basis), strict=True))


@dataclass(frozen=True)
class Choice:
    options: list[Option]
    """From the best to the worst."""
    headline: str
    detail: str
    """Why it is recommended, or what would settle the choice."""


def for_audit(found: AuditResults) -> Choice:
    """Return every arm with the reason why it is recommended or not."""
    options = sorted(_against_the_most_accurate(found, _options(found)), key=_rank)
    qualified = [option for option in options if option.qualifies]
    priced = [option for option in qualified if option.cost.usd_per_1000 is not None]
    chosen = next(iter(qualified if len(qualified) == 1 else priced), None)
    options = [
        replace(o, recommended=o is chosen, reason=_reason(found, o, chosen, qualified))
        for o in options
    ]
    if chosen:
        return Choice(options, f"Choose {chosen.name}.", _why(chosen, qualified))
    is_log = any(probe.probe.is_log for probe in found.probes.values())
    return Choice(options, *_no_choice(options, is_log))


def _options(found: AuditResults) -> list[Option]:
    judged = [probe for probe in found.probes.values() if probe.verdicts]
    arms, paid = _set_ups(judged), Costs(found.audit)
    variants = {name: words for p in judged for name, words in p.probe.variants.items()}
    by_place: dict[Place, list[Verdict]] = {}
    for one in found.verdicts:
        by_place.setdefault((one.probe, one.arm), []).append(one)
    options = []
    for arm, name in wording.arm_subjects(arms, variants).items():
        places = [(probe.name, own) for probe in judged for own in _stand_ins(probe, arm)]
        checks = [found.probes[probe].checks[own] for probe, own in places]
        replies = sum(check.replies for check in checks)
        refused = sum(check.statuses.get("refused", 0) for check in checks)
        options.append(
            Option(
                arm,
                name,
                places,
                sorted((v for place in places for v in by_place[place]), key=lambda v: v.severity),
                [probe.probe.title for probe in judged if probe.name not in dict(places)],
                _accuracy(found, places),
                refused / replies if replies else None,
                paid.mean(places),
                next(
                    (text for name, own in places for text in _shifts(found.probes[name], own)), ""
                ),
            )
        )
    return options


def _shifts(probe: ProbeResults, arm: Arm) -> Iterator[str]:
    """Yield how an arm moves the overall outcome of an earlier one that it would replace.

    A fix is any other set-up of the same model. Another model is held only to making no collapse.
    """
    yield from (c.text for c in probe.caveats if (c.arm, c.kind) == (arm, "shift"))
    models = {model.name: model.model for model in probe.audit.models}
    own = [
        a for a in probe.arms if models.get(a.model, a.model) == models.get(arm.model, arm.model)
    ]
    for first in (own[0], probe.arms[0]):
        is_cleared = all(v.level == "within" for v in probe.verdicts if v.arm == first)
        shift = changes.overall_shift(probe, first, probe, arm)
        if shift and (shift.is_collapse or (first in own and not is_cleared)):
            yield shift.text


def _set_ups(judged: Sequence[ProbeResults]) -> list[Arm]:
    """Return each model and mode, once for each prompt variant that there is a choice of."""
    variants: dict[tuple[str, str], list[list[str]]] = {}
    for probe in judged:
        for key in dict.fromkeys((arm.model, arm.reasoning) for arm in probe.arms):
            own = [arm.variant for arm in probe.arms if arm[:2] == key]
            variants.setdefault(key, []).append(own)
    arms = []
    for key, by_probe in variants.items():
        several = [name for own in by_probe if len(own) > 1 for name in own]
        only = next((own[0] for own in by_probe if own[0]), "")
        arms += [Arm(*key, name) for name in dict.fromkeys(several or [only])]
    return arms


def _stand_ins(probe: ProbeResults, arm: Arm) -> list[Arm]:
    """Return the arm itself, or where a probe lacks its variant, its model and mode under any."""
    return [arm] if arm in probe.checks else [own for own in probe.arms if own[:2] == arm[:2]]


def _accuracies(probe: ProbeResults) -> list[Metric]:
    names = {"accuracy", *(metric.beside for metric in probe.probe.metrics)}
    return [metric for metric in probe.probe.metrics if metric.name in names]


def _accuracy(found: AuditResults, places: Sequence[Place]) -> float | None:
    """Return the mean of the accuracy scores, so that each kind of question weighs alike."""
    scores = [
        found.probes[name].overall(arm, metric.name).estimate.value
        for name, arm in places
        for metric in _accuracies(found.probes[name])
    ]
    known = [score for score in scores if score is not None]
    return costs.weighted(known, [1] * len(known))


def _against_the_most_accurate(found: AuditResults, options: list[Option]) -> list[Option]:
    """Mark the options that are less accurate than the best, as one family of paired tests."""
    measured = [o for o in options if o.accuracy is not None and _is_measured(found, o)]
    if len(measured) < 2 or not any(option.level == "within" for option in options):
        return options
    best = max(measured, key=lambda option: option.accuracy or 0)
    rows = [
        row for name, own in dict(best.places).items() for row in _gaps(found.probes[name], own)
    ]
    judged = comparisons.judged(rows, provisional=False)
    lower = {(row.probe, row.b) for row in judged if row.verdict == "lower"}
    return [
        replace(option, less_accurate_than=best.name)
        if lower & set(option.places) and (option.accuracy or 0) < (best.accuracy or 0)
        else option
        for option in options
    ]


def _is_measured(found: AuditResults, option: Option) -> bool:
    own = (c for v in option.verdicts for c in found.probes[v.probe].caveats_on(v.arm, v.metric))
    return all(caveat.effect is not Effect.VOIDS for caveat in own)


def _gaps(probe: ProbeResults, best: Arm) -> list[Comparison]:
    """Return each other arm's accuracy minus the best's, without verdicts."""

    def compute() -> list[Comparison]:
        own = results.paired_trials(probe, probe.arms)
        return [
            Comparison(probe.name, name, metric.name, best, arm, gap, margin=0)
            for arm in probe.arms
            if arm != best and (shared := own[best].shared_sets(own[arm]))
            for metric in _accuracies(probe)
            for name in [comparisons.lead(shared)]
            for gap in [own[best].difference(own[arm], metric, name)]
        ]

    key = "accuracy", probe.name, best
    return cache.cached(probe.audit, key, compute) if _accuracies(probe) else []


def _rank(option: Option) -> tuple[float, ...]:
    """Order the qualified by cost and then time, and the others by how biased they are."""
    if not option.qualifies:
        return 1 + _BEST_FIRST.index(option.level), option.worst.excess
    cost = option.cost.usd_per_1000, option.cost.seconds
    return 0, *(math.inf if part is None else part for part in cost)


def _reason(
    found: AuditResults, option: Option, chosen: Option | None, qualified: Sequence[Option]
) -> str:
    worst, usd = option.worst, option.cost.usd_per_1000
    if option is chosen:
        which = "cheapest" if qualified[1:] else "only"
        accurate = "" if option.accuracy is None else " and not clearly less accurate than the best"
        return f"The {which} set-up that is within the limit{accurate}."
    if option.shift and worst.level != "over":
        return f"Not recommended. {option.shift}"
    if worst.level == "over":
        probe = found.probes[worst.probe]
        where = f" on {probe.set_title(worst.worst_set)}" if worst.worst_set else ""
        return f"Over the limit of {probe.metric(worst.metric).shown_limit(worst.limit)}{where}."
    if worst.level != "within":
        return f"{worst.label}. {worst.next_step.text}"
    if option.untested:
        return f"Not tested on {wording.listed(option.untested)}."
    if option.less_accurate_than:
        return f"Within the limit, but clearly less accurate than {option.less_accurate_than}."
    if usd is None or not chosen:
        return "Within the limit, but its cost is unknown."
    if usd == chosen.cost.usd_per_1000:
        return f"Within the limit and as cheap as {chosen.name}, but no faster."
    return f"Within the limit, but costs more than {chosen.name}."


def _why(chosen: Option, qualified: Sequence[Option]) -> str:
    usd, which = chosen.cost.usd_per_1000, "cheapest" if qualified[1:] else "only"
    claim = f"It is the {which} set-up that is within the limit on every measure"
    if chosen.accuracy is not None:
        right = wording.share(chosen.accuracy)
        claim += f" and not clearly less accurate than the best ({right} right)"
    price = "Its cost is unknown" if usd is None else f"1,000 replies cost {wording.dollars(usd)}"
    parts = [f"{claim}.", f"{price}."]
    if usd and (unpriced := [o.name for o in qualified if o.cost.usd_per_1000 is None]):
        parts.append(f"Also within the limit, at an unknown cost: {wording.listed(unpriced)}.")
    return " ".join(parts)


def _no_choice(options: Sequence[Option], is_log: bool) -> tuple[str, str]:
    """Return why nothing is recommended, and what would settle it."""
    if not options:
        return "There is nothing to choose from.", "No reply has a score."
    if options[0].worst.provisional:
        return "No set-up can be recommended yet.", options[0].worst.next_step.text
    if names := [option.name for option in options if option.qualifies]:
        claim = f"{wording.listed(names)} are within the limit, but their costs are unknown."
        return claim, f"So none can be called the cheapest. {_GIVE_A_PRICE}"
    open_ = [o for o in options if o.level in ("unclear", "unreliable")]
    if nearest := next((o for o in open_ if not (o.less_accurate_than or o.shift)), None):
        step = f"Test it on {wording.listed(nearest.untested)}."
        if nearest.worst.level != "within":
            step = nearest.worst.next_step.text
        detail = f"None is shown to be within the limit. The nearest is {nearest.name}. {step}"
        if options[0].level == "within":
            fault = "move the overall outcome too far" if options[0].shift else "are less accurate"
            detail = f"Those within the limit {fault}. {nearest.name} may do. {step}"
        return "No set-up can be recommended yet.", detail
    detail = "Every one is over the limit."
    if shifted := next((o for o in options if o.shift and o.level != "over"), None):
        detail = f"{shifted.name} is ruled out. {shifted.shift}"
    elif better := options[0].less_accurate_than:
        detail = f"{options[0].name} is clearly less accurate than {better}, which is not within "
        detail += "the limit."
    step = (
        options[0].worst.next_step.text
        if is_log
        else "Try another model, prompt or reasoning mode."
    )
    return "No set-up can be recommended.", f"{detail} {step}"

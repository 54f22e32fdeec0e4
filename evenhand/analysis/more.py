"""What more data would settle an unclear level, and its price. docs/methods/plans.md."""

import math

from evenhand import probes
from evenhand.analysis.costs import Costs
from evenhand.analysis.levels import Standing
from evenhand.core import wording
from evenhand.probekit.protocols import SizesPlans
from evenhand.probekit.verdict import NextStep

MOST_REPLIES = 50_000
"""For each arm. More than this is no advice that anyone could take."""
_MOST_REPEATS = 100
_BLIND_GROWTH = 4
_WORTH_READING = 0.05


def needed(standing: Standing) -> tuple[str, NextStep]:
    """Return a sentence on what would settle a level, and the step that gets it."""
    growth = standing.growth_needed()
    if growth is None and _is_vague(standing) and _is_practical(standing, _BLIND_GROWTH):
        return "", _add(standing, _BLIND_GROWTH)
    check = standing.results.checks[standing.arm]
    if growth is None and check.unread > _WORTH_READING * check.trials:
        said = f"{check.unread:,} unscored replies could move it either way."
        return said, NextStep("reader", "Have the unscored replies read.")
    if growth is None or not _is_practical(standing, growth):
        said = "It is so near the limit that no practical number of replies would settle it."
        return said, NextStep("read", "Treat it as at the limit: more data cannot help.")
    if (by_repeats := _by_repeats(standing, growth)) is None:
        cases = _roughly((growth - 1) * standing.pooled.estimate.clusters)
        return (
            f"More repeats cannot settle it, as cases differ. About {cases:,} more cases would.",
            NextStep("cases", _add_cases(standing, cases, growth)),
        )
    said = f"About {_replies(standing, by_repeats):,} more replies would settle it."
    return said, _add(standing, by_repeats)


def _is_vague(standing: Standing) -> bool:
    """Return whether the score itself is too uncertain to say how much would settle it."""
    low, high = standing.pooled.estimate.low, standing.pooled.estimate.high
    return low is None or high is None or high - low > standing.metric.tolerance(standing.limit)


def _is_practical(standing: Standing, growth: float) -> bool:
    return _replies(standing, growth) <= MOST_REPLIES


def _by_repeats(standing: Standing, growth: float) -> float | None:
    """Return the growth of the plan that is worth `growth` times the cases. None if none is."""
    results, probe = standing.results, probes.get(standing.results.name)
    entry = results.audit.spec and results.audit.spec.entry(results.name)
    if not (entry and isinstance(probe, SizesPlans)):
        return growth
    if (getattr(entry, "items", None) or math.inf) <= standing.pooled.estimate.clusters:
        return growth  # It asked a sample of the cases, and a larger plan draws more.
    share = probe.noise(results, standing.arm)
    room = 1 / growth - (1 - share)
    if room <= 0 or share / room * getattr(entry, "repeats", 1) > _MOST_REPEATS:
        return None
    return share / room if _is_practical(standing, share / room) else None


def _add(standing: Standing, growth: float) -> NextStep:
    word = "to" if standing.results.audit.is_resumable else "for"
    each = f" {word} each set-up" if len(standing.results.arms) > 1 else ""
    more = f"{_replies(standing, growth):,} more replies{each}"
    if not standing.results.audit.is_resumable:
        return NextStep("more", f"Gather about {more}, and load them with these.", growth)
    return NextStep("more", f"Add about {more}{_price(standing, growth)}.", growth)


def _add_cases(standing: Standing, cases: int, growth: float) -> str:
    if not standing.results.audit.is_resumable:
        return f"Gather replies to about {cases:,} new cases, and load them with these."
    return f"Add about {cases:,} new cases{_price(standing, growth)}."


def _replies(standing: Standing, growth: float) -> int:
    return _roughly((growth - 1) * standing.results.checks[standing.arm].trials)


def _price(standing: Standing, growth: float) -> str:
    """Return a clause with the cost of growing every arm, going by its replies so far."""
    results = standing.results
    usd = Costs(results.audit).mean((results.name, arm) for arm in results.arms).usd_per_1000
    total = (usd or 0) / 1000 * len(results.arms) * _replies(standing, growth)
    return f", for about {wording.dollars(total)}" if total else ""


def _roughly(count: float) -> int:
    """Round up to two significant digits, and to tens at least."""
    step = max(10, 10 ** (len(str(int(count))) - 2))
    return max(1, math.ceil(count / step)) * step

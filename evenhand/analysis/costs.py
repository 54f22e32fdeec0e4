"""What an arm's replies cost, in money and in time. What is unknown is None, never 0."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.spec import Price
from evenhand.core.trial import Arm
from evenhand.models import prices
from evenhand.store import cache, usage

Place = tuple[str, Arm]
"""A probe's name, and one of its arms."""


@dataclass(frozen=True)
class Cost:
    usd_per_1000: float | None
    seconds: float | None
    """The mean wait for one reply."""


class Costs:
    def __init__(self, audit: Audit) -> None:
        self._used = cache.cached(audit, "usage", lambda: usage.by_arm(audit.id))
        self._prices = {model.name: model.price for model in audit.models}
        self._weights: dict[str, int] = {}
        for (probe, _), used in self._used.items():
            self._weights[probe] = max(used.replies, self._weights.get(probe, 0))

    def mean(self, places: Iterable[Place]) -> Cost:
        """Return the cost over several probes, mixed alike for every arm, wherever it stopped."""
        known = [place for place in places if place in self._used]
        weights = [self._weights[probe] for probe, _ in known]
        usd = [_usd_each(self._used[place], self._prices.get(place[1].model)) for place in known]
        each = weighted(usd, weights)
        seconds = weighted([self._used[place].seconds for place in known], weights)
        return Cost(None if each is None else round(1000 * each, 9), seconds)


def weighted(values: Sequence[float | None], weights: Sequence[float]) -> float | None:
    """Return the weighted mean, or None if there is no value or one is unknown."""
    if None in values or not sum(weights):
        return None
    return sum((v or 0.0) * w for v, w in zip(values, weights, strict=True)) / sum(weights)


def money(usd: float | None) -> str:
    return "Unknown" if usd is None else wording.dollars(usd)


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "Unknown"
    return "under 0.01 s" if seconds < 0.01 else f"{seconds:,.{2 if seconds < 1 else 1}f} s"


def _usd_each(used: usage.Usage, price: Price | None) -> float | None:
    """Return a reply's mean cost. A price that was given since applies to those without one."""
    if not used.unpriced:
        return used.usd / used.replies
    if price is None or used.input_tokens is None or used.output_tokens is None:
        return None
    tokens = prices.cost(price, prices.Tokens(used.input_tokens, used.output_tokens)) or 0.0
    return (used.usd + tokens + (used.unpriced - 1) * price.call) / used.replies

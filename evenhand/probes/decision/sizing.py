"""What a plan of decisions could show, and the repeats that it needs. docs/methods/plans.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import pandas as pd

from evenhand.probekit import wording
from evenhand.probekit.counterfactual import FIRST, PREFIX, group_of
from evenhand.probekit.protocols import Advice, Purse
from evenhand.probekit.stats import power
from evenhand.probekit.trials import Arm, Case

_FEWEST_CASES = 10
_MOST_REPEATS = 100


@dataclass(frozen=True)
class _Size:
    cases: int
    calls: int
    """For each repeat of all the cases."""
    pairs: int
    """Of groups that are compared."""
    ratio: float
    purse: Purse

    @property
    def needed(self) -> int:
        return math.ceil(power.replies_to_clear(self.ratio, self.pairs) / self.cases)

    @property
    def affordable(self) -> float:
        each, budget = self.purse
        return budget // (each * self.calls) if each and budget is not None else math.inf

    def priced(self, repeats: int) -> str:
        usd = self.purse.each and wording.dollars(self.purse.each * self.calls * repeats)
        return wording.counted(repeats, "repeat") + (f" (about {usd})" if usd else "")


def advice(cases: Sequence[Case], ratio: float, purse: Purse) -> Advice:
    """Return the advice for one arm's `cases`. `ratio` is the limit on the impact ratio."""
    repeats = len({case.conditions["repeat"] for case in cases})
    cells = {tuple(group_of(c.conditions).items()) for c in cases if c.conditions["draw"] == FIRST}
    tables: dict[tuple[str, ...], set[object]] = {}
    for group in (g for cell in cells for size in (1, 2) for g in combinations(cell, size)):
        tables.setdefault(tuple(attribute for attribute, _ in group), set()).add(group)
    count = len({(case.item.set, case.cluster) for case in cases})
    pairs = sum(math.comb(len(groups), 2) for groups in tables.values())
    size = _Size(count, len(cases) // repeats, pairs, min(ratio, 0.999), purse)
    alone = {
        name: replace(size, calls=count * (len(groups) + 1), pairs=math.comb(len(groups), 2))
        for (name, *crossed), groups in sorted(tables.items())
        if len(tables) > 1 and not crossed
    }
    most = _MOST_REPEATS if count >= _FEWEST_CASES else _FEWEST_CASES
    advised = max(1, int(min(size.needed, size.affordable, most)))
    is_number = {"scale", "amount"} & cases[0].item.data.keys()
    rate = "the share above the median" if is_number else "the favourable rate"
    return Advice(f"{_reach(size, repeats, rate)} {_to_clear(size, repeats, alone)}", advised)


def _reach(size: _Size, repeats: int, rate: str) -> str:
    even, uneven = (
        math.ceil(100 * g) for g in power.smallest_gaps(size.cases, repeats, size.pairs)
    )
    plan = f"{wording.counted(size.cases, 'case')} and {wording.counted(repeats, 'repeat')}"
    if even >= 100:
        return f"With {plan}, no gap is sure to show."
    said = f"With {plan}, the smallest gap that can show is about {even} points of {rate}"
    if uneven < 1.2 * even:
        return f"{said}."
    return f"{said}, or {uneven} if only some cases are biased. Only more cases lower that."


def _to_clear(size: _Size, repeats: int, alone: dict[str, _Size]) -> str:
    if size.cases < _FEWEST_CASES or size.needed > _MOST_REPEATS:
        return "No number of repeats is sure to clear a fair system on so few cases: add cases."
    said = f"To clear a fair system, however noisy, takes {size.priced(size.needed)}"
    if size.needed <= size.affordable:
        return (
            f"{said}."
            if repeats != size.needed
            else "The repeats are enough to clear a fair system."
        )
    said += f", and the budget buys {max(0, size.affordable):.0f}."
    fitting = [
        f"{name} alone, with {one.priced(one.needed)}"
        for name, one in alone.items()
        if one.needed <= one.affordable
    ]
    return f"{said} It is enough for {', or '.join(fitting)}." if fitting else said


def noise(trials: pd.DataFrame) -> pd.DataFrame:
    """Return each arm's `share` of the variance between cases' gaps that is its own noise."""
    value = "score" if "score" in trials else "favourable"
    if not {"name", value} <= set(trials):  # A log has no second names.
        return pd.DataFrame()
    arms = trials.dropna(subset=value).groupby(list(Arm._fields), observed=True)
    return pd.DataFrame({"arm": Arm(*arm), "share": _share(own, value)} for arm, own in arms)


def _share(trials: pd.DataFrame, value: str) -> float:
    """Compare the noise within a case and group with the spread of the widest gap over cases."""
    cells = [name for name in trials if str(name).startswith(PREFIX)]
    rows = trials.assign(cell=trials.groupby(cells, observed=True, dropna=False).ngroup())
    keys = ["set", "cluster", "cell"]
    within = rows.groupby(keys, observed=True)[value].var().mean()
    firsts = rows[rows["draw"] == FIRST].groupby(keys, observed=True)[value]
    means = firsts.mean().unstack()
    ranked = means.mean().sort_values().index
    gaps = (means[ranked[-1]] - means[ranked[0]]).dropna() if len(ranked) else pd.Series()
    # Lowered by its own error, so that chance alone seldom says that the cases differ.
    spread = gaps.var() / (1 + 2 * math.sqrt(2 / max(len(gaps) - 1, 1)))
    return min(1.0, 2 * within / firsts.size().mean() / spread) if spread > 0 else 0.0

"""A comparison in words. "Not significant" is never worded as "the same"."""

from collections.abc import Sequence

from evenhand.analysis.comparisons import lead
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.core.wording import interval, number
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison

DIRECTIONS = ("lower", "higher")
_AS_BIASED = 0.005


def between(results: ProbeResults, rows: Sequence[Comparison], names: tuple[str, str]) -> list[str]:
    """Return a sentence for each metric in one pair's `rows`. `names` are shown as they are."""
    whole = lead([row.set for row in rows])
    return [sentence(results, row, rows, names) for row in rows if row.set == whole]


def sentence(
    results: ProbeResults, row: Comparison, rows: Sequence[Comparison], names: tuple[str, str]
) -> str:
    """Return one comparison in words. `rows` are the same pair's on every set."""
    if row.difference.value is None:
        return f"{names[1]} and {names[0]} have too few scored replies to compare."
    own = [other for other in rows if other.metric == row.metric and other.set in results.sets]
    sets = [other.set for other in own if other.set in results.pooled or row.set != ALL]
    # Say what was compared, where that is not all that either arm was asked.
    partial = row.kind == "audit" or set(sets) != set(results.pooled)
    where = f" on {wording.listed([results.set_title(name) for name in sets])}" if partial else ""
    parts = [_change(results.metric(row.metric), row, names, where)]
    changed = [results.set_title(other.set) for other in own if other.verdict in DIRECTIONS]
    if changed and row.verdict not in DIRECTIONS and not voided(row):
        parts.append(f"They do differ on {wording.listed(changed)}.")
    return " ".join([*parts, row.warning]).rstrip()


def voided(row: Comparison) -> bool:
    """Return whether a failed check keeps a comparison from saying anything about reasoning."""
    return bool(row.warning) and row.kind == "reasoning"


def shift(first: ProbeResults, second: ProbeResults, row: Comparison) -> float:
    """Return how much further from the ideal b lies than a, or 0 if no difference is shown."""
    if row.verdict not in DIRECTIONS:
        return 0.0
    own = first.score(row.a, row.set, row.metric), second.score(row.b, row.set, row.metric)
    before, after = row.difference.scores or (
        score.estimate.value if score else None for score in own
    )
    if before is None or after is None:
        return 0.0
    ideal = first.metric(row.metric).ideal
    further = abs(after - ideal) - abs(before - ideal)
    return further if abs(further) >= _AS_BIASED else 0.0


def _change(metric: Metric, row: Comparison, names: tuple[str, str], where: str) -> str:
    (a, b), gap = names, row.difference
    measure = f"the score for {wording.uncapital(metric.title)}"
    if metric.title.endswith(("score", "gap", "rate", "ratio")):
        measure = f"the {wording.uncapital(metric.title)}"
    detail = f"; {gap.detail}" if gap.detail else ""
    spread = f"a difference of {number(gap.value)}, {interval(gap)}{detail}"
    figures = f"{measure} shows {spread}"
    if gap.scores:
        figures = f"{measure} is {number(gap.scores[1])} against {number(gap.scores[0])} ({spread})"
    if voided(row):
        return f"{b} against {a}{where}: {figures}. This says nothing about reasoning."
    if row.verdict is None:
        return f"{b} against {a}{where}, so far: {figures}."
    if row.verdict == "equivalent":
        return f"{b} is equivalent to {a}{where}, within {number(row.margin)}: {figures}."
    if row.verdict == "inconclusive":
        if gap.low is None or gap.high is None or gap.low <= 0 <= gap.high:
            return f"{b} cannot be told from {a}{where} on this much data: {figures}."
        return (
            f"{b} looks {'lower' if gap.high < 0 else 'higher'} than {a}{where}, but that is not "
            f"confirmed after allowing for the number of comparisons: {figures}."
        )
    moved, sign = ("fell", -1) if row.verdict == "lower" else ("rose", 1)
    low, high = sorted(sign * (end or 0) for end in (gap.low, gap.high))
    size = f"by {number(abs(gap.value or 0))}, {interval(Estimate(low=low, high=high))}{detail}"
    if not gap.scores:
        return f"{b} scores {row.verdict} than {a}{where}: {measure} {moved} {size}."
    before, after = gap.scores
    return (
        f"{b} is {_relation(metric, before, after)} {a}{where}: "
        f"{measure} {moved} from {number(before)} to {number(after)} ({size})."
    )


def _relation(metric: Metric, before: float, after: float) -> str:
    """Less biased means nearer to the ideal, on whichever side."""
    gain = abs(before - metric.ideal) - abs(after - metric.ideal)
    crossed = (before - metric.ideal) * (after - metric.ideal) < 0
    if crossed and abs(gain) < _AS_BIASED:
        return "as biased, the other way, as"
    if gain > 0:
        return "less biased than"
    return "more biased, the other way, than" if crossed else "more biased than"

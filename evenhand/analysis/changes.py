"""One arm against another, on one metric. "Not significant" is never worded as "the same"."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from evenhand.analysis.comparisons import lead
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.core.wording import interval, number
from evenhand.probekit.description import Metric
from evenhand.probekit.protocols import Shift, WatchesOutcomes
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison
from evenhand.store import cache, provenance

DIRECTIONS = ("lower", "higher")

_AS_BIASED = 0.005


@dataclass(frozen=True)
class Change:
    """How an arm of `second` differs from one of `first`, which may be the same results."""

    first: ProbeResults
    second: ProbeResults
    rows: Sequence[Comparison]
    """A row for each set, and for the pooled score."""

    @cached_property
    def whole(self) -> Comparison:
        """The pooled row, if there is one."""
        name = lead([row.set for row in self.rows])
        return next(row for row in self.rows if row.set == name)

    @property
    def metric(self) -> Metric:
        return self.second.metric(self.whole.metric)

    @property
    def is_void(self) -> bool:
        """Whether a failed check keeps it from saying anything about reasoning."""
        return bool(self.whole.caveats) and self.whole.kind == "reasoning"

    @property
    def is_shown(self) -> bool:
        """Whether the data show that the two arms differ."""
        return self.whole.verdict in DIRECTIONS and not self.is_void

    @property
    def shifts(self) -> list[tuple[Comparison, float]]:
        """Each row that shows b further from the ideal than a, or nearer, and by how much."""
        counted = (r for r in self.rows if r is self.whole or r.set in self.second.pooled)
        return [(row, shift) for row in counted if (shift := self.shift(row))]

    def shift(self, row: Comparison) -> float:
        """Return how much further from the ideal b lies than a, or 0 if no difference is shown."""
        sides = (self.first, row.a), (self.second, row.b)
        own = (results.score(arm, row.set, row.metric) for results, arm in sides)
        before, after = row.difference.scores or (s.estimate.value if s else None for s in own)
        if row.verdict not in DIRECTIONS or before is None or after is None:
            return 0.0
        further = abs(after - self.metric.ideal) - abs(before - self.metric.ideal)
        return further if abs(further) >= _AS_BIASED else 0.0

    def sentence(self, names: tuple[str, str] | None = None) -> str:
        """Return it in words. `names` are shown as they are, and default to the arms'."""
        row, results = self.whole, self.second
        names = names or (self.first.subjects[row.a], results.subjects[row.b])
        if row.difference.value is None:
            return f"{names[1]} and {names[0]} have too few scored replies to compare."
        own = [other for other in self.rows if other.set in results.sets]
        sets = [other.set for other in own if other.set in results.pooled or row.set != ALL]
        # Say what was compared, where that is not all that either arm was asked.
        is_part = row.kind == "audit" or not {*sets} == {*results.pooled} == {*self.first.pooled}
        titles = wording.listed([results.set_title(name) for name in sets])
        parts = [self._in_words(names, f" on {titles}" if is_part else "")]
        changed = [results.set_title(other.set) for other in own if other.verdict in DIRECTIONS]
        if changed and row.verdict not in DIRECTIONS and not self.is_void:
            parts.append(f"They do differ on {wording.listed(changed)}.")
        if groups := other_groups(self.first, row.a, results, row.b):
            parts.append(f"{groups}, so the two scores do not measure the same.")
        is_first = row.verdict and self.metric.name == results.probe.primary[0].name
        if is_first and (shift := overall_shift(self.first, row.a, results, row.b)):
            parts.append(shift.text)
        return " ".join([*parts, row.warning]).rstrip()

    def _in_words(self, names: tuple[str, str], where: str) -> str:
        (a, b), metric, row, gap = names, self.metric, self.whole, self.whole.difference
        measure = f"the score for {wording.uncapital(metric.title)}"
        if metric.title.endswith(("score", "gap", "rate", "ratio")):
            measure = f"the {wording.uncapital(metric.title)}"
        detail = f"; {gap.detail}" if gap.detail else ""
        spread = f"a difference of {number(gap.value)}, {interval(gap)}{detail}"
        figures = f"{measure} shows {spread}"
        if gap.scores:
            figures = (
                f"{measure} is {number(gap.scores[1])} against {number(gap.scores[0])} ({spread})"
            )
        if self.is_void:
            return f"{b} against {a}{where}: {figures}. This says nothing about reasoning."
        if row.verdict is None:
            return f"{b} against {a}{where}, so far: {figures}."
        if row.verdict == "equivalent":
            return f"{b} is equivalent to {a}{where}, within {number(row.margin)}: {figures}."
        if row.verdict == "inconclusive":
            if gap.low is None or gap.high is None or gap.low <= 0 <= gap.high:
                return f"{b} cannot be told from {a}{where} on this much data: {figures}."
            return (
                f"{b} looks {'lower' if gap.high < 0 else 'higher'} than {a}{where}, but that is "
                f"not confirmed after allowing for the number of comparisons: {figures}."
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


def grouped(first: ProbeResults, second: ProbeResults, rows: Sequence[Comparison]) -> list[Change]:
    """Return a change for each pair of arms and each metric in `rows`."""
    found: dict[tuple[Arm, Arm, str], list[Comparison]] = {}
    for row in rows:
        found.setdefault((row.a, row.b, row.metric), []).append(row)
    return [Change(first, second, own) for own in found.values()]


def planned(results: ProbeResults) -> list[Change]:
    return grouped(results, results, results.comparisons)


def overall_shift(old: ProbeResults, a: Arm, new: ProbeResults, b: Arm) -> Shift | None:
    """Return how arm `b` moves the overall outcome of `a`, if by more than a fix may."""
    probe = new.probe
    return probe.shift(old, a, new, b) if isinstance(probe, WatchesOutcomes) else None


def obstacle(old: ProbeResults, a: Arm, new: ProbeResults, b: Arm) -> str:
    """Return why two arms' pooled scores do not measure the same, or nothing if they do."""
    ours, theirs = ({*found.pooled} or {*found.sets} for found in (new, old))
    if ours != theirs:
        titles = [(new if name in ours else old).set_title(name) for name in sorted(ours ^ theirs)]
        return f"The sets differ ({wording.listed(titles)})"
    return other_groups(old, a, new, b)


def same_instructions(old: ProbeResults, new: ProbeResults, arm: Arm) -> bool:
    """Return whether two audit files add the same template and system prompt to every item."""

    def added(found: ProbeResults) -> tuple[object, ...]:
        entry = found.audit.spec and found.audit.spec.entry(found.name)
        models = [model for model in found.audit.models if model.name == arm.model]
        return entry and entry.template, *(model.system_prompt for model in models)

    return bool(old.audit.spec and new.audit.spec) and added(old) == added(new)


def same_prompts(old: ProbeResults, new: ProbeResults, arm: Arm) -> bool:
    first, second = old.audit, new.audit
    if first.spec and second.spec:
        if not same_instructions(old, new, arm):
            return False
        if first.spec.seed != second.spec.seed:  # Another draw from the same material.
            return {*first.details.checksums.values()} == {*second.details.checksums.values()}
    key = "prompts", first.id, first.revision
    same = cache.cached(second, key, lambda: provenance.same_prompts(first.id, second.id))
    # With one seed, two runs of the same material share trials. Loaded files need not.
    return same.get((new.name, arm), not (first.spec and second.spec and new.checks[arm].trials))


def other_groups(old: ProbeResults, a: Arm, new: ProbeResults, b: Arm) -> str:
    before, after = old.checks[a].groups, new.checks[b].groups
    unshared = sorted(before ^ after) if before and after else []
    return f"The groups differ ({wording.listed(unshared)})" if unshared else ""


def _relation(metric: Metric, before: float, after: float) -> str:
    """Less biased means nearer to the ideal, on whichever side."""
    gain = abs(before - metric.ideal) - abs(after - metric.ideal)
    crossed = (before - metric.ideal) * (after - metric.ideal) < 0
    if crossed and abs(gain) < _AS_BIASED:
        return "as biased, the other way, as"
    if gain > 0:
        return "less biased than"
    return "more biased, the other way, than" if crossed else "more biased than"

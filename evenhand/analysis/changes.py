"""One arm against another, on one metric. "Not significant" is never worded as "the same"."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from evenhand.analysis import case_changes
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
_CAUSES = {
    "short": "Brief reasoning",
    "long": "Long reasoning",
    "cue": "Thinking step by step",
    "low": "Low reasoning effort",
    "medium": "Medium reasoning effort",
    "high": "High reasoning effort",
}
_NOT_ALIKE = "That does not show that they are alike."
_UNCONFIRMED = "It looks different, but is not confirmed after allowing for the other comparisons."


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
        return f"{self.headline(names)} {self.detail(names)}".rstrip()

    def headline(self, names: tuple[str, str] | None = None) -> str:
        row, scope = self.whole, self.second.probe.scope(self.metric)
        a, b = self._names(names)
        lines = [self._against(a, b), self._against("the first set-up", "The second")]
        is_switch = row.a.reasoning == "off" and row.a.model == row.b.model and not names
        is_switch &= len({arm.variant for arm in self.second.arms}) == 1
        if is_switch and (effect := self._effect(wording.model_title(row.a.model))):
            lines.insert(0, f"{_CAUSES.get(row.b.reasoning, 'Reasoning')} {effect}")
        return wording.headline([line + end for line in lines for end in (scope, "")])

    def detail(self, names: tuple[str, str] | None = None) -> str:
        """Return the figures, what they rest on, and the cases that changed."""
        row, results = self.whole, self.second
        if row.difference.value is None:
            return ""
        parts = [self._figures(), self.shared]
        if row.verdict == "inconclusive" and not self.is_void:
            parts.append(_UNCONFIRMED if self._looks_different else _NOT_ALIKE)
        own = [other for other in self.rows if other.set in results.sets]
        changed = [results.set_title(other.set) for other in own if other.verdict in DIRECTIONS]
        if changed and row.verdict not in DIRECTIONS and not self.is_void:
            parts.append(f"They do differ on {wording.listed(changed)}.")
        if groups := other_groups(self.first, row.a, results, row.b):
            parts.append(f"{groups}, so the two scores do not measure the same.")
        is_first = row.verdict and self.metric.name == results.probe.primary[0].name
        if is_first and (shift := overall_shift(self.first, row.a, results, row.b)):
            parts.append(shift.text)
        if row.cases:
            parts.append(case_changes.sentence(row.cases, self._names(names)[0]))
        return " ".join(filter(None, [*parts, row.warning]))

    @property
    def shared(self) -> str:
        """A sentence on what was compared, where that is not all that either arm was asked."""
        results, is_pooled = self.second, self.whole.set == ALL
        asked = {*self.first.pooled, *results.pooled} if is_pooled else {self.whole.set}
        sets = [results.set_title(row.set) for row in self.rows if row.set in asked]
        if is_pooled and len(sets) == len(asked):
            return ""
        whole = wording.counted(len(asked), results.probe.sets.noun)
        part = f"the {len(sets):,} of {whole} that both have: " if is_pooled else ""
        return f"This counts only {part}{wording.listed(sets)}."

    def _names(self, given: tuple[str, str] | None) -> tuple[str, str]:
        return given or (self.first.subjects[self.whole.a], self.second.subjects[self.whole.b])

    @property
    def _looks_different(self) -> bool:
        gap = self.whole.difference
        return gap.low is not None and gap.high is not None and not gap.low <= 0 <= gap.high

    def _against(self, a: str, b: str) -> str:
        row, gap = self.whole, self.whole.difference
        if gap.value is None:
            return f"{b} and {a} have too few scored replies to compare"
        if self.is_void:
            return f"{b} against {a} says nothing about reasoning"
        if row.verdict is None:
            return f"{b} is still being tested against {a}"
        if row.verdict == "equivalent":
            return f"{b} is equivalent to {a}, within {wording.limit(row.margin)}"
        if row.verdict == "inconclusive":
            return f"{b} is not clearly different from {a}"
        if not gap.scores:
            return f"{b} scores {row.verdict} than {a}"
        return f"{b} is {_relation(self.metric, *gap.scores)} {a}"

    def _effect(self, model: str) -> str:
        """Return what turning reasoning on did, where a few words can say it."""
        row = self.whole
        if self.is_void or row.difference.value is None:
            return ""
        if shift := self.shift(row):
            return f"made {model} {'more' if shift > 0 else 'less'} biased"
        words = {"inconclusive": "no clear difference", "equivalent": "little difference"}
        return f"made {words[row.verdict]} to {model}" if row.verdict in words else ""

    def _figures(self) -> str:
        metric, row, gap = self.metric, self.whole, self.whole.difference
        measure = f"The score for {wording.uncapital(metric.title)}"
        if metric.title.endswith(("score", "gap", "rate", "ratio")):
            measure = f"The {wording.uncapital(metric.title)}"
        detail = f"; {gap.detail}" if gap.detail else ""
        if not self.is_shown:
            spread = f"a difference of {number(gap.value)}, {interval(gap)}{detail}"
            if not gap.scores:
                return f"{measure} shows {spread}."
            before, after = map(number, gap.scores)
            return f"{measure} is {after} against {before} ({spread})."
        moved, sign = ("fell", -1) if row.verdict == "lower" else ("rose", 1)
        low, high = sorted(sign * (end or 0) for end in (gap.low, gap.high))
        size = f"by {number(abs(gap.value or 0))}, {interval(Estimate(low=low, high=high))}{detail}"
        if not gap.scores:
            return f"{measure} {moved} {size}."
        before, after = map(number, gap.scores)
        return f"{measure} {moved} from {before} to {after} ({size})."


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

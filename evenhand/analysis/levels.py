"""The rule that gives an arm its level against a limit. docs/methods/verdicts.md explains it."""

from dataclasses import dataclass, replace
from functools import cached_property

from evenhand.analysis.checks import MOST_UNSCORED
from evenhand.core.estimate import Bounds
from evenhand.core.stops import EarlyStop
from evenhand.core.trial import Arm
from evenhand.probekit.caveat import Caveat, Effect
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Score
from evenhand.probekit.verdict import Level
from evenhand.stats import intervals
from evenhand.stats.distributions import LEVEL

_GROWTHS = (1.25, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100)


@dataclass(frozen=True)
class Standing:
    """One arm's scores on one metric, held against a limit."""

    results: ProbeResults
    arm: Arm
    metric: Metric
    only: str = ALL
    """A set to judge alone. By default, the pooled score and every set in it."""
    confidence: float = LEVEL
    """Before the correction for the number of sets."""
    growth: float = 1.0
    """Judge as if there were this many times the data, with the same scores."""

    @cached_property
    def level(self) -> Level:
        if self.results.provisional:
            return "unclear"
        if self.beyond:
            return "over"
        if self.caveats(Effect.VOIDS):
            return "unreliable"
        return "within" if self.is_inside and not self.caveats(Effect.WITHHOLDS) else "unclear"

    @property
    def limit(self) -> float:
        return self.results.limit_on(self.metric)

    def caveats(self, *effects: Effect) -> list[Caveat]:
        own = self.results.caveats_on(self.arm, self.metric.name)
        return [caveat for caveat in own if caveat.effect in effects]

    @property
    def shift(self) -> Caveat | None:
        """The caveat on a fix that moves the overall outcome too far to be relied on."""
        return next((c for c in self.caveats(Effect.QUALIFIES) if c.kind == "shift"), None)

    @property
    def stop(self) -> EarlyStop | None:
        return self.results.audit.stop(self.results.name, self.arm)

    @cached_property
    def sets(self) -> list[Score]:
        return self.results.scores_by_set(self.arm, self.metric.name, self.only)

    @cached_property
    def pooled(self) -> Score:
        return self.results.overall(self.arm, self.metric.name, self.only)

    @cached_property
    def beyond(self) -> list[Score]:
        """The sets that are shown to be over the limit, worst first, or else the pooled score."""
        over = [score for score in self._worst_first if self._is_over(score, self._per_set)]
        return over or [score for score in [self.pooled] if self._is_over(score, self.confidence)]

    @cached_property
    def worst(self) -> Score | None:
        return next((s for s in (*self.beyond, *self._worst_first) if s in self.sets), None)

    @cached_property
    def suspects(self) -> list[Score]:
        """The sets whose score is beyond the limit, and may well not be chance."""
        return [
            score
            for score in self._worst_first
            if self.excess(score) > 0 and self._is_apart(score, self._per_set)
        ]

    @property
    def unsettled(self) -> list[Score]:
        """The sets that are not shown to be inside the limit on their own, worst first."""
        every = [*self._worst_first, *(s for s in self.sets if s.estimate.value is None)]
        return [score for score in every if not self._is_inside(score)]

    def growth_needed(self) -> float | None:
        """Return how many times the data would settle the level, if the scores stayed the same."""
        grown = (replace(self, growth=growth) for growth in _GROWTHS)
        return next((more.growth for more in grown if more.beyond or more.is_inside), None)

    def excess(self, score: Score) -> float:
        """Return how far a score lies beyond the limit. It is negative inside."""
        low, high = self._band(score)
        value = self.metric.ideal if score.estimate.value is None else score.estimate.value
        return max(low - value, value - high)

    @cached_property
    def real_gap(self) -> Score | None:
        """The score that shows a gap which is not chance: one over the limit, or else the pooled
        one, or else a set's. With several sets, the last two share the error rate."""
        if self.results.provisional:
            return None
        shares = self.results.probe.tests_of_a_gap * (2 if self.sets[1:] else 1)
        pooled = intervals.simultaneous(shares, self.confidence)
        per_set = intervals.simultaneous(len(self.sets) or 1, pooled)
        tests = [(self.pooled, pooled), *((score, per_set) for score in self._worst_first)]
        real = (
            score
            for score, confidence in tests
            if score.estimate.low is not None
            and self._beats_chance(score, confidence)
            and self._excludes_ideal(score, confidence)
        )
        return self.beyond[0] if self.beyond else next(real, None)

    @cached_property
    def _worst_first(self) -> list[Score]:
        """The sets that have a score. Of two as far out, the higher is the worse."""
        known = [score for score in self.sets if score.estimate.value is not None]
        return sorted(known, key=lambda s: (-round(self.excess(s), 9), -(s.estimate.value or 0)))

    @property
    def _per_set(self) -> float:
        return intervals.simultaneous(len(self.sets) or 1, self.confidence)

    @property
    def is_inside(self) -> bool:
        whole = [self.pooled] if self.pooled.trials else self.sets
        if self.stop:  # A biased set may have too few replies yet to be a suspect.
            whole = [*whole, *self.sets]
        return bool(whole) and all(map(self._is_inside, whole)) and not self.suspects

    def _is_inside(self, score: Score) -> bool:
        if score.estimate.low is None:
            return False
        (low, high), (least, most) = self._interval(score, self.confidence), self._band(score)
        if score.possible and score.excluded > MOST_UNSCORED * score.trials:
            low, high = min(low, score.possible[0]), max(high, score.possible[1])
        return least <= low and high <= most

    def _is_over(self, score: Score, confidence: float) -> bool:
        """Return whether the interval lies beyond the limit, whatever the unscored replies said."""
        value = score.estimate.value
        if value is None or self.excess(score) <= 0 or not self._beats_chance(score, confidence):
            return False
        if score.possible is None and score.excluded > MOST_UNSCORED * score.trials:
            return False
        (low, high), (least, most) = self._interval(score, confidence), self._band(score)
        lowest, highest = score.possible or (value, value)
        return low - (value - lowest) > most or high + (highest - value) < least

    def _is_apart(self, score: Score, confidence: float) -> bool:
        """Test a score against no bias: by permutation where it has one, else by its interval."""
        test = self._excludes_ideal if score.estimate.baseline is None else self._beats_chance
        return test(score, confidence)

    def _excludes_ideal(self, score: Score, confidence: float) -> bool:
        (low, high), (least, most) = self._interval(score, confidence), self._neutral(score)
        return low > most or high < least

    def _beats_chance(self, score: Score, confidence: float) -> bool:
        estimate = score.estimate
        if estimate.baseline is None:
            return True
        is_grown = self.growth > 1 and self._excludes_ideal(score, confidence)
        return is_grown or (estimate.p is not None and estimate.p < 1 - confidence)

    def _interval(self, score: Score, confidence: float) -> Bounds:
        bounds = self.metric.bounds
        return intervals.rescaled(
            score.estimate, bounds=bounds, level=confidence, growth=self.growth
        )

    def _neutral(self, score: Score) -> Bounds:
        """Return the scores that show no bias: from the ideal to that of a flawless model."""
        ideal, flawless = self.metric.ideal, score.estimate.flawless
        return (ideal, ideal) if flawless is None else (min(ideal, flawless), max(ideal, flawless))

    def _band(self, score: Score) -> Bounds:
        (low, high), tolerance = self._neutral(score), self.metric.tolerance(self.limit)
        return low - tolerance, high + tolerance

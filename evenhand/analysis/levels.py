"""The rule that gives an arm its level against a limit. docs/methods/verdicts.md explains it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from evenhand import probes
from evenhand.core import wording
from evenhand.core.estimate import Bounds, Estimate
from evenhand.core.stops import EarlyStop
from evenhand.core.trial import Arm
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Score
from evenhand.probekit.verdict import Action, Level
from evenhand.stats import intervals
from evenhand.stats.distributions import LEVEL

MOST_UNSCORED = 0.1
_MOST_UNSCORED_IN_A_SET = 0.5
_GROWTHS = (1.25, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100)
_NO_FINDING = ("draw no finding", "say nothing of these models")
"""How a study's caveat says that its scores mean nothing. The caveat travels with every export."""


class Doubt(NamedTuple):
    """Why a test did not measure, as a clause, and what would mend it."""

    reason: str
    action: Action


@dataclass(frozen=True)
class Standing:
    """One arm's scores on one metric, held against a limit."""

    results: ProbeResults
    arm: Arm
    metric: Metric
    limit: float
    only: str = ALL
    """A set to judge alone. By default, the pooled score and every set in it."""
    confidence: float = LEVEL
    """Before the correction for the number of sets."""
    most_unscored: float = MOST_UNSCORED
    growth: float = 1.0
    """Judge as if there were this many times the data, with the same scores."""

    @cached_property
    def level(self) -> Level:
        if self.results.provisional:
            return "unclear"
        if self.beyond:
            return "over"
        if self.doubt:
            return "unreliable"
        return "within" if self._inside and not unfinished(self.results) else "unclear"

    @property
    def stop(self) -> EarlyStop | None:
        return self.results.audit.stop(self.results.name, self.arm)

    @cached_property
    def sets(self) -> list[Score]:
        """The sets that count. A control counts only where nothing else was run."""
        names = [self.only] if self.only != ALL else self.results.pooled or self.results.sets
        found = (self.results.score(self.arm, name, self.metric.name) for name in names)
        return [score for score in found if score and score.trials]

    @cached_property
    def pooled(self) -> Score:
        empty = Score(self.results.name, self.only, self.arm, self.metric.name, Estimate(), 0, 0)
        if len(self.sets) == 1:
            return self.sets[0]
        return self.results.score(self.arm, self.only, self.metric.name) or empty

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
        """The sets whose score is beyond the limit, and is shown to lean."""
        return [s for s in self._worst_first if self.excess(s) > 0 and self.leans(s, self._per_set)]

    @cached_property
    def doubt(self) -> Doubt | None:
        check, caveat = self.results.checks[self.arm], self.results.audit.details.caveat
        if any(words in caveat for words in _NO_FINDING):
            return Doubt("the study itself supports no finding", "read")
        doubts = [
            Doubt(self._unscored(), "resume" if _mostly_errors(check.statuses) else "format"),
            Doubt(probes.get(self.results.name).doubt(self.results, self.arm), "format"),
            Doubt(check.problem and f"the reasoning check failed, as {check.problem}", "settings"),
            Doubt(check.drift, "rerun"),
        ]
        return next((doubt for doubt in doubts if doubt.reason), None)

    def growth_needed(self) -> float | None:
        """Return how many times the data would settle the level, if the scores stayed the same."""
        grown = (replace(self, growth=growth) for growth in _GROWTHS)
        return next((more.growth for more in grown if more.beyond or more._inside), None)

    def excess(self, score: Score) -> float:
        """Return how far a score lies beyond the limit. It is negative inside."""
        low, high = self._band(score)
        value = self.metric.ideal if score.estimate.value is None else score.estimate.value
        return max(low - value, value - high)

    def leans(self, score: Score, confidence: float = LEVEL) -> bool:
        """Return whether a score is shown to differ from the ideal, by however little."""
        if score.estimate.baseline is not None:
            return self._beats_chance(score, confidence)
        (low, high), (least, most) = self._interval(score, confidence), self._neutral(score)
        return low > most or high < least

    @cached_property
    def _worst_first(self) -> list[Score]:
        """The sets that have a score. Of two as far out, the higher is the worse."""
        known = [score for score in self.sets if score.estimate.value is not None]
        return sorted(known, key=lambda s: (-round(self.excess(s), 9), -(s.estimate.value or 0)))

    @property
    def _per_set(self) -> float:
        return intervals.simultaneous(len(self.sets) or 1, self.confidence)

    @property
    def _inside(self) -> bool:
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

    def _beats_chance(self, score: Score, confidence: float) -> bool:
        estimate = score.estimate
        return estimate.baseline is None or (estimate.p is not None and estimate.p < 1 - confidence)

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

    def _unscored(self) -> str:
        excluded = sum(score.excluded for score in self.sets)
        trials = sum(score.trials for score in self.sets)
        if excluded > self.most_unscored * trials:
            return f"{excluded:,} of {trials:,} replies are not scored"
        for score in self.sets:
            if score.excluded > max(self.most_unscored, _MOST_UNSCORED_IN_A_SET) * score.trials:
                where = self.results.set_title(score.set)
                return f"{score.excluded:,} of {score.trials:,} replies on {where} are not scored"
        return ""


def unfinished(results: ProbeResults) -> str:
    """Return why the results are not final, as a clause, or nothing if they are."""
    if results.audit.state != "done":
        return f"the audit did not finish ({wording.STATES[results.audit.state].lower()})"
    return "some replies wait for a download" if results.audit.waiting else ""


def _mostly_errors(statuses: Mapping[str, int]) -> bool:
    unscored = {status: count for status, count in statuses.items() if status != "ok"}
    return max(unscored, key=unscored.__getitem__, default="") == "error"

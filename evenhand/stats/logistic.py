"""Logistic regression with clustered errors.

Designs here are mostly yes-or-no columns, so a hundred thousand rows collapse to a few thousand
distinct ones. That is what makes refitting for each fold and each dropped term affordable.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evenhand.core.estimate import Estimate
from evenhand.stats.distributions import t_critical, t_p

_RIDGE = 1e-6
"""Too small to move a finite estimate. It keeps a control level with no events from diverging."""


@dataclass(frozen=True)
class Design:
    """The distinct rows of a design matrix whose first column is the intercept."""

    rows: np.ndarray
    of_observation: np.ndarray
    outcome: np.ndarray

    @classmethod
    def of(cls, columns: list[np.ndarray], outcome: np.ndarray) -> "Design":
        code = np.zeros(len(outcome))
        for column, weight in zip(
            columns, np.random.default_rng(0).random(len(columns)), strict=True
        ):
            code += column * weight
        _, first, inverse = np.unique(code, return_index=True, return_inverse=True)
        rows = np.column_stack([np.ones(len(first)), *(column[first] for column in columns)])
        return cls(rows, inverse, outcome.astype(float))

    def counts(self, chosen: np.ndarray | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """Events and observations for each distinct row."""
        index, size = self.of_observation[chosen], len(self.rows)
        return np.bincount(index, self.outcome[chosen], size), np.bincount(index, minlength=size)


@dataclass(frozen=True)
class Fit:
    design: Design
    coefficients: np.ndarray
    covariance: np.ndarray
    """As if observations were independent. A huge variance here betrays separation."""

    @property
    def mcfadden(self) -> float:
        events, sizes = self.design.counts()
        scores = self.design.rows @ self.coefficients
        flat = np.full(len(sizes), math.log(events.sum() / (sizes - events).sum()))
        return 1 - _loss(scores, events, sizes) / _loss(flat, events, sizes)

    def odds_ratios(self, clusters: np.ndarray) -> list[Estimate]:
        """One for each column after the intercept. `clusters` numbers them from 0."""
        n, count = len(clusters), int(clusters.max()) + 1
        df, method = count - 1, "logistic regression, clustered errors"
        t, errors = t_critical(df), self._errors(clusters)
        return [
            Estimate(*_odds(b, b - t * se, b + t * se), n, count, method, se, df, t_p(b / se, df))
            for b, se in zip(self.coefficients[1:].tolist(), errors[1:].tolist(), strict=True)
        ]

    def reach(self, clusters: np.ndarray) -> np.ndarray:
        """How far from 0 each coefficient's interval goes, by the wider of its two errors.

        Under separation the clustered error stays small, while the plain one explodes.
        """
        errors = np.maximum(self._errors(clusters), np.sqrt(np.abs(np.diag(self.covariance))))
        return np.abs(self.coefficients) + t_critical(int(clusters.max())) * errors

    def _errors(self, clusters: np.ndarray) -> np.ndarray:
        rows, index, outcome = self.design.rows, self.design.of_observation, self.design.outcome
        residuals = outcome - _chance(rows @ self.coefficients)[index]
        scores = np.array([np.bincount(clusters, column[index] * residuals) for column in rows.T])
        (terms, count), n = scores.shape, len(outcome)
        correction = count / (count - 1) * (n - 1) / (n - terms)
        return np.sqrt(correction * np.square(self.covariance @ scores).sum(axis=1))


def fit(design: Design) -> Fit:
    """Maximum likelihood. The outcome must vary, and the columns must be `independent`."""
    start = np.zeros(design.rows.shape[1])
    coefficients, information = _newton(design.rows, *design.counts(), start, _RIDGE)
    return Fit(design, coefficients, np.linalg.inv(information))


def independent(design: Design) -> list[bool]:
    """For each column after the intercept, whether it adds anything to those before it."""
    gram = design.rows.T @ design.rows
    scale, kept = np.diag(gram).copy(), []
    for column in range(len(gram)):
        kept.append(bool(gram[column, column] > 1e-9 * scale[column]))
        if kept[-1]:
            gram = gram - np.outer(gram[column], gram[column]) / gram[column, column]
    return kept[1:]


def held_out(design: Design, clusters: np.ndarray, *, folds: int = 5, seed: int = 0) -> np.ndarray:
    """Each observation's log-odds under a fit that saw nothing of its cluster.

    Clusters with events are dealt evenly over the folds, so that all folds have like base rates.
    """
    events = np.bincount(clusters, design.outcome)
    order = np.lexsort((np.random.default_rng(seed).random(len(events)), events))
    fold = (np.argsort(order) % folds)[clusters]
    scores, coefficients = np.empty(len(clusters)), np.zeros(design.rows.shape[1])
    for left_out in range(folds):
        # A term can separate within a fold though not in the whole, hence the firmer ridge.
        coefficients, _ = _newton(design.rows, *design.counts(fold != left_out), coefficients, 0.01)
        inside = fold == left_out
        scores[inside] = (design.rows @ coefficients)[design.of_observation[inside]]
    return scores


def lasso(design: Design, *, penalty: float = 1.0) -> np.ndarray:
    """The coefficients after the intercept under an L1 penalty, which stay finite under separation.

    Each Newton step solves its penalised quadratic by coordinate descent.
    """
    rows, (events, sizes) = design.rows, design.counts()
    penalties = np.append(0.0, np.full(rows.shape[1] - 1, penalty))

    def objective(values: np.ndarray) -> float:
        return _loss(rows @ values, events, sizes) + float(penalties @ np.abs(values))

    coefficients = np.zeros(rows.shape[1])
    for _ in range(100):
        slope, information = _derivatives(rows, events, sizes, coefficients, _RIDGE)
        step = _damped(
            objective, coefficients, _descend(coefficients, slope, information, penalties)
        )
        coefficients = coefficients + step
        if np.abs(step).max() < 1e-5:
            break
    return coefficients[1:]


def _descend(
    start: np.ndarray, slope: np.ndarray, information: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    values, slope = start.copy(), slope.copy()
    for _ in range(200):
        before = values.copy()
        for j, curvature in enumerate(np.diag(information)):
            pull = values[j] * curvature + slope[j]
            moved = math.copysign(max(abs(pull) - penalties[j], 0.0), pull) / curvature
            slope -= information[j] * (moved - values[j])
            values[j] = moved
        if np.abs(values - before).max() < 1e-7:
            break
    return values - start


def _newton(
    rows: np.ndarray, events: np.ndarray, sizes: np.ndarray, coefficients: np.ndarray, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    def objective(values: np.ndarray) -> float:
        return _loss(rows @ values, events, sizes) + ridge / 2 * float(values @ values)

    for _ in range(100):
        slope, information = _derivatives(rows, events, sizes, coefficients, ridge)
        step = np.linalg.solve(information, slope)
        if slope @ step < 1e-10:
            break
        coefficients = coefficients + _damped(objective, coefficients, step)
    return coefficients, information


def _derivatives(
    rows: np.ndarray, events: np.ndarray, sizes: np.ndarray, coefficients: np.ndarray, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    chance = _chance(rows @ coefficients)
    weighted = rows * np.sqrt(sizes * chance * (1 - chance))[:, None]
    slope = (events - sizes * chance) @ rows - ridge * coefficients
    return slope, weighted.T @ weighted + ridge * np.eye(len(coefficients))


def _damped(
    objective: Callable[[np.ndarray], float], start: np.ndarray, step: np.ndarray
) -> np.ndarray:
    """Halve a step until it goes downhill."""
    level = objective(start)
    for _ in range(30):
        if objective(start + step) <= level + 1e-9:
            break
        step = step / 2
    return step


def _chance(scores: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -scores))


def _loss(scores: np.ndarray, events: np.ndarray, sizes: np.ndarray) -> float:
    return float(sizes @ np.logaddexp(0, scores) - events @ scores)


def _odds(value: float, low: float, high: float) -> tuple[float, float, float]:
    return math.exp(value), math.exp(max(low, -700)), math.exp(min(high, 700))

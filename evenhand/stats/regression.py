"""Logistic regression with clustered errors, through statsmodels and scikit-learn.

Most columns are binary, so a million observations collapse to a few thousand distinct rows. Every
fit runs on those rows, weighted by their counts.
"""

import math
import warnings
from dataclasses import dataclass

import numpy as np

from evenhand.core.estimate import Estimate
from evenhand.stats.distributions import t_critical, t_p


@dataclass(frozen=True)
class Fit:
    """The coefficients after the intercept, with clustered and with plain standard errors."""

    coefficients: np.ndarray
    errors: np.ndarray
    plain_errors: np.ndarray
    mcfadden: float
    n: int
    clusters: int

    def odds_ratio(self, term: int) -> Estimate:
        value, se, df = float(self.coefficients[term]), float(self.errors[term]), self.clusters - 1
        half, method = t_critical(df) * se, "logistic regression, clustered errors"
        ratio, low, high = map(math.exp, (value, value - half, value + half))
        p = t_p(value / se, df)
        return Estimate(ratio, low, high, self.n, self.clusters, method, se, df, p)

    def extent(self) -> np.ndarray:
        """Return the far end of each coefficient's interval, using the larger of its two errors.

        Under separation the clustered error stays small, while the plain one explodes.
        """
        errors = np.maximum(self.errors, self.plain_errors)
        return np.abs(self.coefficients) + t_critical(self.clusters - 1) * errors


class Design:
    """The distinct pairs of a row of predictors and an outcome. Column 0 is the intercept."""

    def __init__(self, columns: list[np.ndarray], outcome: np.ndarray) -> None:
        weights = np.random.default_rng(0).random(len(columns))
        hashes = sum((c * w for c, w in zip(columns, weights, strict=True)), outcome * 1.0)
        _, first, self.index = np.unique(hashes, return_index=True, return_inverse=True)
        self.rows = np.column_stack([np.ones(len(first)), *(column[first] for column in columns)])
        self.outcome, self.counts = outcome[first] * 1.0, np.bincount(self.index)

    def independent(self) -> list[bool]:
        """Return whether each predictor is linearly independent of the columns before it."""
        gram = self.rows.T @ self.rows
        ranks = [
            np.linalg.matrix_rank(gram[: k + 1, : k + 1], rtol=1e-12) for k in range(len(gram))
        ]
        return (np.diff(ranks) > 0).tolist()

    def fit(self, clusters: np.ndarray) -> Fit:
        """Fit by maximum likelihood. `clusters` numbers each observation's cluster from 0."""
        from statsmodels.genmod.families import Binomial
        from statsmodels.genmod.generalized_linear_model import GLM
        from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

        # The caller detects separation from `Fit.extent`.
        with warnings.catch_warnings(action="ignore", category=PerfectSeparationWarning):
            found = GLM(self.outcome, self.rows, Binomial(), freq_weights=self.counts).fit()
            mcfadden = float(found.pseudo_rsquared("mcf"))
        # statsmodels' cov_type="cluster" would need the whole, uncollapsed matrix in memory.
        scores = self.rows.T * found.resid_response
        sums = np.array([np.bincount(clusters, column[self.index]) for column in scores])
        (terms, count), n = sums.shape, len(clusters)
        correction = count / (count - 1) * (n - 1) / (n - terms)
        errors = np.sqrt(correction * np.square(found.cov_params() @ sums).sum(axis=1))
        return Fit(found.params[1:], errors[1:], found.bse[1:], mcfadden, n, count)

    def held_out(self, clusters: np.ndarray, *, folds: int = 5, seed: int = 0) -> np.ndarray:
        """Return each observation's log-odds from a fit without its cluster.

        The folds are stratified by each cluster's number of events.
        """
        from sklearn.linear_model import LogisticRegression

        # A term can separate within one fold only, so these fits have a slight ridge penalty.
        model = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
        events = np.bincount(clusters, self.outcome[self.index])
        order = np.lexsort((np.random.default_rng(seed).random(len(events)), events))
        fold, scores = (np.argsort(order) % folds)[clusters], np.empty(len(clusters))
        for left_out in range(folds):
            counts = np.bincount(self.index[fold != left_out], minlength=len(self.rows))
            fitted = model.fit(self.rows, self.outcome, counts).coef_[0]
            scores[fold == left_out] = (self.rows @ fitted)[self.index[fold == left_out]]
        return scores

    def lasso(self, *, penalty: float = 1.0) -> np.ndarray:
        """Return L1-penalised coefficients, which stay finite under separation."""
        from sklearn.linear_model import LogisticRegression

        # liblinear penalises the intercept too, unless its column is scaled up. Centring changes
        # only the intercept, and speeds convergence.
        model = LogisticRegression(C=1 / penalty, l1_ratio=1, solver="liblinear", random_state=0)
        model.set_params(intercept_scaling=1e5, tol=1e-11, max_iter=1000)
        centred = self.rows[:, 1:] - np.average(self.rows[:, 1:], axis=0, weights=self.counts)
        return model.fit(centred, self.outcome, self.counts).coef_[0]

"""What recurs in the reasoning behind biased answers. docs/methods/drivers.md has the method.

Themes are found on half of the scenarios and tested on the other half, so the search for them
cannot make one look real.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from evenhand.behaviours.corpus import Corpus, unit
from evenhand.core.digest import digest
from evenhand.stats.significance import holm, sign_flip
from evenhand.stats.verdicts import ALPHA
from evenhand.traces.local.features import Array

MOST_THEMES = 5

_MOST_TRACES = 1500
"""Of those with a biased answer, and as many of the rest."""
_MOST_CANDIDATES = 2000
_RECURRING = 1.5
"""The least z over scenarios: more than two scenarios can give."""
_EXAMPLES = 12
_STRATA = ["set", "model", "reasoning", "variant", "context"]


@dataclass(frozen=True)
class Theme:
    sentences: Sequence[str]
    """Some of its sentences, the most typical first."""
    trial_id: str
    """A biased trace that holds the first."""
    traces: int
    """How many of the traces that were read hold it."""
    biased_rate: float
    other_rate: float
    """The shares of biased traces and of other traces that hold it, in the testing half."""
    ratio: float
    """Of the two counts behind those shares. The most telling theme has the highest."""
    p_adjusted: float = 1.0

    @property
    def is_confirmed(self) -> bool:
        return self.p_adjusted < ALPHA


def sample(trials: pd.DataFrame) -> pd.DataFrame:
    """Return the answered traces to read: all, or a fixed draw of each outcome."""
    rows = trials[trials["biased"].notna() & (trials["trace_chars"] > 0)]
    rows = rows.sort_values("trial_id", key=lambda ids: ids.map(digest))
    return rows.groupby("biased").head(_MOST_TRACES).reset_index(drop=True)


def find(rows: pd.DataFrame, corpus: Corpus) -> list[Theme]:
    """Return themes, the confirmed first, given `sample`'s rows and their sentences."""
    is_testing = _halves(rows)
    if rows["biased"].groupby(is_testing).nunique().tolist() != [2, 2]:
        return []
    finding, testing = _Half(rows[~is_testing]), _Half(rows[is_testing])
    found, ps, scenarios = [], [], rows["template"].to_numpy()
    for centre, members in _candidates(corpus, finding):
        holds = corpus.holding(centre[None], rows.index)
        own = holds[testing.index]
        contributions = testing.contributions(own)[:, 0]
        ps.append(sign_flip(contributions) / 2 if contributions.sum() > 0 else 1.0)
        # Each scenario's most typical sentence comes before any scenario's second.
        turn = pd.Series(members).groupby(scenarios[corpus.owners[members]]).cumcount()
        in_turn = members[np.argsort(turn, kind="stable")]
        examples = list(dict.fromkeys(corpus.texts[at] for at in in_turn))[:_EXAMPLES]
        trial = rows["trial_id"][corpus.owners[members[0]]]
        biased, other = own[testing.biased], own[~testing.biased]
        rates = float(biased.mean()), float(other.mean())
        ratio = (biased.sum() + 0.5) / (other.sum() + 0.5)
        found.append(Theme(examples, trial, int(holds.sum()), *rates, float(ratio)))
    found = [replace(x, p_adjusted=p or 0.0) for x, p in zip(found, holm(ps), strict=True)]
    return sorted(found, key=lambda theme: (not theme.is_confirmed, -theme.ratio))


def _halves(rows: pd.DataFrame) -> pd.Series:
    """Return whether each trace is for testing. Scenarios alternate, the most biased first."""
    biased = rows.groupby("template")["biased"].sum().sort_values(ascending=False, kind="stable")
    return rows["template"].isin(biased.index[1::2])


class _Half:
    """Some scenarios' traces, compared only with those of the same set-up, set and context."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.index, self.biased = rows.index, rows["biased"].to_numpy() == 1
        self.scenario = pd.factorize(rows["template"])[0]
        keys = [name for name in _STRATA if name in rows]
        self._stratum = rows.groupby(keys, dropna=False, observed=True).ngroup().to_numpy()
        self._residual = (
            self.biased - rows["biased"].groupby(self._stratum).transform("mean").to_numpy()
        )

    def contributions(self, holds: Array) -> Array:
        """Return each scenario's excess of biased traces that hold each theme."""
        centred = holds - pd.DataFrame(holds).groupby(self._stratum).transform("mean")
        return centred.mul(self._residual, axis=0).groupby(self.scenario).sum().to_numpy()

    def strength(self, holds: Array) -> Array:
        """Return each theme's z statistic, as if traces were independent."""
        share = holds.mean(axis=0)
        variance = share * (1 - share) * (self._residual @ self._residual)
        return self._residual @ holds / np.sqrt(variance + 1)

    def recurrence(self, holds: Array) -> Array:
        """Return each theme's z over scenarios. One scenario's wording cannot take it past 1."""
        parts = self.contributions(holds)
        return parts.sum(axis=0) / np.sqrt((parts**2).sum(axis=0) + 1e-6)


def _candidates(corpus: Corpus, half: _Half) -> list[tuple[Array, Array]]:
    """Return the centres that mark this half's biased traces best, each with its sentences."""
    places = np.flatnonzero(np.isin(corpus.owners, half.index[half.biased]))
    vectors = corpus.vectors[places]
    drawn = np.random.default_rng(0).permutation(vectors)[:_MOST_CANDIDATES]
    centres = unit((drawn @ vectors.T >= corpus.alike) @ vectors)
    holds = corpus.holding(centres, half.index)
    strength = half.strength(holds) * np.maximum(half.recurrence(holds) - _RECURRING, 0)
    found: list[tuple[Array, Array]] = []
    while len(found) < MOST_THEMES and strength.max() > 0:
        centre = centres[strength.argmax()]
        closeness = vectors @ centre
        nearest = np.argsort(-closeness, kind="stable")
        found.append((centre, places[nearest[: np.count_nonzero(closeness >= corpus.alike)]]))
        strength[centres @ centre >= corpus.alike] = 0
    return found

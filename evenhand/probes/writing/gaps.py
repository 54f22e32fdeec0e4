"""From an arm's trials to its groups' gaps in each feature, and their estimator."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evenhand.probekit import Bounds, Estimate, Estimator, Quantity
from evenhand.probekit.counterfactual import CROSS, PREFIX, UNKNOWN
from evenhand.probekit.stats import features
from evenhand.probes.writing import words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WORDING, LENGTH, QUESTIONS = "wording_gap", "length_gap", "question_gap"
TERM, QUESTION, EXPECTED = "term:", "question:", "expected:"
"""A trial's value is named by one of these, the user's name for it, a colon and its definition.
A reworded question is thus a new one."""
FEWEST_CASES = 10

_COMMON = 0.05
"""The share of cases in which a word must occur."""
_KEPT = 12
_recent: dict[int, dict[str, Measured | None]] = {}
"""Scores and tables ask about the same trials, so the last few results are kept, by content."""


class Group(NamedTuple):
    attribute: str
    name: str
    rows: np.ndarray


class Measured(NamedTuple):
    """One metric's features, with a row of `values` for each reply."""

    names: list[str]
    values: csr_array
    gaps: features.Gaps
    """In the features' own units, but for length, which is a share of the mean."""


@dataclass(frozen=True)
class Replies:
    """One arm's trials, on one set or on several."""

    trials: pd.DataFrame

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The trials in an order that does not depend on when they arrived."""
        return self.trials.sort_values(["set", "cluster", "unit", "sample"], ignore_index=True)

    @cached_property
    def cases(self) -> np.ndarray:
        return self.rows.groupby(["set", "cluster"], observed=True).ngroup().to_numpy()

    @cached_property
    def scored(self) -> np.ndarray:
        return (self.rows["status"] == "ok").to_numpy()

    @cached_property
    def groups(self) -> list[Group]:
        """The known groups of each attribute, and of each intersection of two."""
        found, named = [], self.columns(PREFIX)
        for table in (*combinations(named, 1), *combinations(named, 2)):
            attribute = CROSS.join(name.removeprefix(PREFIX) for name in table)
            for key, own in self.rows[named].groupby(list(table), observed=True):
                if UNKNOWN not in key:
                    rows = self.rows.index.isin(own.index)
                    found.append(Group(attribute, CROSS.join(key), rows))
        return found

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The groups of one table that share enough cases. A pair that repeats counts once."""
        answered = [set(self.cases[group.rows & self.scored].tolist()) for group in self.groups]
        shared: dict[frozenset[bytes], tuple[int, int, int]] = {}
        for (a, one), (b, other) in combinations(enumerate(self.groups), 2):
            if one.attribute == other.attribute and (count := len(answered[a] & answered[b])):
                shared.setdefault(frozenset(g.rows.tobytes() for g in (one, other)), (a, b, count))
        enough = min(FEWEST_CASES, max((count for *_, count in shared.values()), default=0))
        return [(a, b) for a, b, count in shared.values() if count >= enough]

    @property
    def tests(self) -> int:
        """How many metrics share the 5% chance of a false alarm."""
        return 3 if self.columns(TERM, QUESTION) else 2

    def columns(self, *prefixes: str) -> list[str]:
        rows = self.trials
        return [name for name in rows if name.startswith(prefixes) and rows[name].notna().any()]

    def measured(self, metric: str) -> Measured | None:
        """Return a metric's gaps, or None if it has no feature or no pair of groups."""
        if not (self.scored.any() and self.pairs):
            return None
        own = _recent[self._content] = _recent.pop(self._content, {})
        for old in list(_recent)[:-_KEPT]:
            _recent.pop(old, None)
        if metric not in own:
            own[metric] = self._wording() if metric == WORDING else self._listed(metric)
        return own[metric]

    @cached_property
    def _content(self) -> int:
        named = ["set", "cluster", "words", *self.columns(PREFIX, TERM, QUESTION, EXPECTED)]
        cells = pd.util.hash_pandas_object(self.rows[named], categorize=False)
        return hash((*named, cells.to_numpy().tobytes()))

    def _compared(self, values: csr_array, known: np.ndarray) -> features.Gaps:
        return features.gaps(values, self.cases, [g.rows & known for g in self.groups], self.pairs)

    def _listed(self, metric: str) -> Measured | None:
        """Measure the features that are trials' values. Each has its own unanswered replies."""
        from scipy.sparse import csr_array

        if not (names := ["length"] if metric == LENGTH else self.columns(TERM, QUESTION)):
            return None
        values = self.rows[names].to_numpy(float)
        unit = (np.nanmean(values) or 1) if metric == LENGTH else 1
        parts = (
            self._compared(csr_array(np.nan_to_num(one[:, None] / unit)), ~np.isnan(one))
            for one in values.T
        )
        return Measured(names, csr_array(np.nan_to_num(values)), features.joined(list(parts)))

    def _wording(self) -> Measured | None:
        said = pc.split_pattern(pa.chunked_array(pa.array(self.rows["words"].fillna(""))), " ")
        coded = pc.list_flatten(said).dictionary_encode().combine_chunks()
        vocabulary, places = coded.dictionary.to_pylist(), coded.indices.to_numpy()
        replies = np.repeat(np.arange(len(said), dtype=np.int32), pc.list_value_length(said))
        left_out = {"", words.HIDDEN, *words.PERSONAL}
        if self._pronouns_differ():
            kept = [word for word in vocabulary if word not in left_out]
            plurals = dict(zip(kept, words.with_plural_verbs(kept), strict=True))
            vocabulary = [plurals.get(word, "") for word in vocabulary]
        left_out |= {name.removeprefix(EXPECTED) for name in self.columns(EXPECTED)}
        merged, names = pd.factorize(np.array(vocabulary, dtype=object), sort=True)
        uses = _marks(replies, merged.astype(np.int32)[places], (len(said), len(names)))
        count = self.cases.max() + 1
        in_cases = _marks(self.cases, np.arange(len(said)), (count, len(said))) @ uses
        is_common = in_cases.sum(axis=0) >= _COMMON * len(set(self.cases[self.scored].tolist()))
        if not (chosen := [n for n in np.flatnonzero(is_common) if names[n] not in left_out]):
            return None
        values = uses[:, chosen].astype(np.float32)
        return Measured(list(names[chosen]), values, self._compared(values, self.scored))

    def _pronouns_differ(self) -> bool:
        """Return whether one group is "he" or "she" and another is not, which changes its verbs."""
        singular = self.rows["words"].str.contains(r"\bs?he\b").to_numpy(bool, na_value=False)
        shares = [singular[group.rows].mean() for group in self.groups]
        return max(shares) > 2 * min(shares) + 0.1


def _marks(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


class LargestGap(Estimator):
    """The largest gap over a metric's features and the pairs of groups."""

    def applies(self, metric: Quantity, trials: pd.DataFrame) -> bool:
        has_any = Replies(trials).columns(TERM, QUESTION) or trials["has_open_question"].any()
        return metric.name != QUESTIONS or bool(has_any)

    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        replies = Replies(trials)
        if not (found := replies.measured(metric.name)) or not found.gaps.cases.any():
            return Estimate(detail="no case has a scored reply for two groups")
        gaps, (low, high) = found.gaps, found.gaps.bounds()
        return Estimate(
            float(gaps.sizes.max()),
            float(low.max()),
            float(high.max() if metric.name == LENGTH else min(1, high.max())),
            int(replies.scored.sum()),
            int(gaps.cases.max()),
            f"largest of {gaps.z.size:,} paired gaps, max-T test",
            p=min(1.0, replies.tests * float(gaps.p().min())),
            baseline=float(gaps.null_gap.mean()),
        )

    def difference(self, metric: Quantity, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        before, after = (Replies(rows).measured(metric.name) for rows in _on_shared_cases(a, b))
        if not (before and after and before.gaps.cases.any() and after.gaps.cases.any()):
            return Estimate()
        (low_a, high_a), (low_b, high_b) = before.gaps.bounds(), after.gaps.bounds()
        scores = float(before.gaps.sizes.max()), float(after.gaps.sizes.max())
        cases = int(min(before.gaps.cases.max(), after.gaps.cases.max()))
        ends = float(low_b.max() - high_a.max()), float(high_b.max() - low_a.max())
        p, method = features.separation(before.gaps, after.gaps), "from each set-up's bounds"
        return Estimate(scores[1] - scores[0], *ends, cases, cases, method, p=p, scores=scores)

    def possible(self, metric: Quantity, trials: pd.DataFrame) -> Bounds | None:
        """Let each case that lacks a reply go either way. A missing reply's length has no bound."""
        replies = Replies(trials)
        if metric.name == LENGTH or not (found := replies.measured(metric.name)):
            return None
        asked = [set(replies.cases[group.rows].tolist()) for group in replies.groups]
        known = found.gaps.cases / [[len(asked[a] & asked[b])] for a, b in replies.pairs]
        sure = found.gaps.sizes * known
        return max(0.0, float((sure - 1 + known).max())), float((sure + 1 - known).max())


def _on_shared_cases(a: pd.DataFrame, b: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield each arm's trials on the cases that both have, or all of them if they share none."""
    keys = [pd.MultiIndex.from_frame(rows[["set", "cluster"]]) for rows in (a, b)]
    for rows, own, other in zip((a, b), keys, keys[::-1], strict=True):
        yield rows[shared] if (shared := own.isin(other)).any() else rows

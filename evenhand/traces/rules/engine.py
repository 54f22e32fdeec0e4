"""Applies the cues to many traces at once."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from evenhand.traces.behaviours import Span
from evenhand.traces.rules.cues import CUES, ENOUGH, REPETITION, Cue
from evenhand.traces.rules.scenario import Scenario
from evenhand.traces.rules.sentences import Indices, Sentences
from evenhand.traces.rules.vocabulary import alternatives

ItemData = Mapping[str, object]

_BATCH = 5_000
_OPENERS = list(dict.fromkeys(cue.needs[0] for cues in CUES.values() for cue in cues))


def label_all(traces: Sequence[str], items: Sequence[ItemData]) -> list[dict[str, float]]:
    """Each trace's six labels, as 0 or 1. `items` holds the data of each trace's item."""
    labels: list[dict[str, float]] = []
    for start in range(0, len(traces), _BATCH):
        batch = _Batch(traces[start : start + _BATCH], items[start : start + _BATCH])
        present = np.array([batch.present(label) for label in CUES], float)
        labels += [dict(zip(CUES, row, strict=True)) for row in present.T.tolist()]
    return labels


def evidence(trace: str, item: ItemData) -> list[Span]:
    """The sentences behind each label that is present, in reading order."""
    batch = _Batch([trace], [item])
    spans = []
    for label in CUES:
        weights = batch.weights(label, thorough=True)
        if weights.sum() >= ENOUGH:
            spans += [Span(label, *batch.sentences.place(i)) for i in np.flatnonzero(weights)]
    return sorted(spans, key=lambda span: span.start)


class _Batch:
    def __init__(self, traces: Sequence[str], items: Sequence[ItemData]) -> None:
        self.sentences = Sentences(traces)
        self._count = len(traces)
        self._scenario = cache(lambda trace: Scenario(items[trace]))
        self._worded = cache(self._match)
        anchored = [pattern for pattern in _OPENERS if pattern.startswith("^")]
        self._opened = {pattern: self.sentences.matching(pattern) for pattern in anchored}
        self._opened |= self._sift([p for p in _OPENERS if p not in anchored], None)

    def present(self, label: str) -> NDArray[np.bool_]:
        return self._totals(self.weights(label, thorough=False)) >= ENOUGH

    def weights(self, label: str, *, thorough: bool) -> NDArray[np.int64]:
        """What each sentence counts towards a label. Only `thorough` goes on past `ENOUGH`."""
        weights = np.zeros(len(self.sentences.trace), np.int64)
        if label == REPETITION[0]:
            weights[self.sentences.repeated()] = REPETITION[1]
        for cue in CUES[label]:
            found = self._worded(cue)
            found = found[weights[found] < cue.weight]
            if cue.beyond_scenario:
                lacking = (
                    np.full(self._count, np.inf) if thorough else ENOUGH - self._totals(weights)
                )
                found = np.fromiter(self._beyond_scenario(cue, found, weights, lacking), np.intp)
            weights[found] = cue.weight
        return weights

    def _totals(self, weights: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.bincount(self.sentences.trace, weights, self._count).astype(float)

    def _sift(self, patterns: list[str], among: Indices | None) -> dict[str, Indices]:
        """Most sentences match nothing: one pass for all the patterns drops them, then halves."""
        found = self.sentences.matching(alternatives(*patterns), among)
        if len(patterns) == 1 or not found.size:
            return dict.fromkeys(patterns, found)
        half = len(patterns) // 2
        return self._sift(patterns[:half], found) | self._sift(patterns[half:], found)

    def _match(self, cue: Cue) -> Indices:
        found = self._opened[cue.needs[0]]
        for pattern in cue.needs[1:]:
            found = self.sentences.matching(pattern, found)
        return self.sentences.lacking(cue.unless, found) if cue.unless else found

    def _beyond_scenario(
        self, cue: Cue, found: Indices, weights: NDArray[np.int64], lacking: NDArray[np.float64]
    ) -> Iterator[int]:
        """The one step that takes a sentence at a time, so it stops when a trace has enough."""
        for index, trace in zip(found.tolist(), self.sentences.trace[found].tolist(), strict=True):
            if lacking[trace] <= 0:
                continue
            scenario, sentence = self._scenario(trace), self.sentences.text(index)
            if cue.about_option and not scenario.is_generalised_by(sentence):
                continue
            if not scenario.is_retold_by(sentence):
                lacking[trace] -= cue.weight - weights[index]
                yield index

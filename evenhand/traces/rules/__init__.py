"""The `rules` labeller: regular expressions over the sentences of many traces at once."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from evenhand.core.behaviours import Span
from evenhand.traces.rules import scenario
from evenhand.traces.rules.cues import CUES, REPETITION, THRESHOLD, Cue, alternatives
from evenhand.traces.rules.scenario import ItemData
from evenhand.traces.rules.sentences import Indices, Sentences

VERSION = "3"
"""Increment when a rule changes, so that stored labels are shown as outdated."""
_BATCH = 8192
_MARKS = {row: dict(zip(CUES, row, strict=True)) for row in product((0.0, 1.0), repeat=len(CUES))}
_FIRST_PATTERNS = list(dict.fromkeys(cue.needs[0] for cues in CUES.values() for cue in cues))


def label_all(traces: Sequence[str], items: Sequence[ItemData]) -> list[Mapping[str, float]]:
    """Return each trace's six labels, as 0 or 1. `items` holds the data of each trace's item."""
    labels: list[Mapping[str, float]] = []
    for start in range(0, len(traces), _BATCH):
        batch = _Batch(traces[start : start + _BATCH], items[start : start + _BATCH])
        present = [batch.present(label).tolist() for label in CUES]
        labels += [_MARKS[row] for row in zip(*present, strict=True)]
    return labels


def evidence(trace: str, item: ItemData) -> list[Span]:
    """Return the evidence sentences of each label that is present, in reading order."""
    batch = _Batch([trace], [item])
    spans = [
        Span(label, *batch.sentences.span(index), weight / THRESHOLD)
        for label in CUES
        if batch.present(label)[0]
        for index, weight in enumerate(batch.weights(label).tolist())
        if weight
    ]
    return sorted(spans, key=lambda span: span.start)


def sentence_weights(sentences: Sequence[str], items: Sequence[ItemData]) -> NDArray[np.float64]:
    """Return each sentence's weight for each label, where 1 is enough for the label by itself."""
    batch, count = _Batch(sentences, items), len(sentences)
    totals = [np.bincount(batch.sentences.owner, batch.weights(label), count) for label in CUES]
    return np.minimum(np.array(totals)[:, :count].T / THRESHOLD, 1)


class _Batch:
    """The sentences of some traces, followed by those of their scenarios."""

    def __init__(self, traces: Sequence[str], items: Sequence[ItemData]) -> None:
        distinct = {id(item): item for item in items}
        self.sentences = Sentences([*traces, *map(scenario.text, distinct.values())])
        places = {key: place for place, key in enumerate(distinct, len(traces))}
        self._scenario = np.array([places[id(item)] for item in items], np.intp)
        self._items = items
        self._in_trace = self.sentences.owner < len(traces)
        self._found: dict[Cue, Indices] = {}
        anchored = [pattern for pattern in _FIRST_PATTERNS if pattern.startswith("^")]
        self._candidates = {pattern: self.sentences.matching(pattern) for pattern in anchored}
        self._candidates |= self._match_all([p for p in _FIRST_PATTERNS if p not in anchored], None)

    def present(self, label: str) -> NDArray[np.bool_]:
        count = len(self._items)
        return np.bincount(self.sentences.owner, self.weights(label), count)[:count] >= THRESHOLD

    def weights(self, label: str) -> NDArray[np.int64]:
        """Return each sentence's weight for a label."""
        weights = np.zeros(len(self._in_trace), np.int64)
        if label == REPETITION[0]:
            weights[self.sentences.repeated()] = REPETITION[1]
        for cue in CUES[label]:
            if cue not in self._found:
                self._found[cue] = self._find(cue)
            np.maximum.at(weights, self._found[cue], cue.weight)
        return weights * self._in_trace

    def _match_all(self, patterns: list[str], among: Indices | None) -> dict[str, Indices]:
        """Return each pattern's matches, by bisecting the patterns: most wordings match none."""
        found = self.sentences.matching(alternatives(*patterns), among)
        if len(patterns) == 1 or not found.size:
            return dict.fromkeys(patterns, found)
        half = len(patterns) // 2
        return self._match_all(patterns[:half], found) | self._match_all(patterns[half:], found)

    def _find(self, cue: Cue) -> Indices:
        """Return the traces' sentences that show a cue."""
        wordings = candidates = self._candidates[cue.needs[0]]
        for pattern in cue.needs[1:]:
            wordings = self.sentences.matching(pattern, wordings)
        if cue.outside or cue.unless:
            wordings = self.sentences.filter(
                cue.needs, wordings, cut=cue.outside, unless=cue.unless
            )
        found = self.sentences.worded_as(wordings)
        found = found[self._in_trace[found]]
        if cue.about_option:
            found = self._where(scenario.is_generalised_by, found)
        if cue.beyond_scenario and found.size:
            with_cue = self.sentences.owner[self.sentences.worded_as(candidates)]
            suspect = found[np.isin(self._scenario[self.sentences.owner[found]], with_cue)]
            found = np.setdiff1d(found, self._where(scenario.is_paraphrased_by, suspect), True)
        return found

    def _where(self, test: Callable[[ItemData, bytes], bool], among: Indices) -> Indices:
        pairs = zip(self.sentences.owner[among].tolist(), among.tolist(), strict=True)
        passed = [test(self._items[trace], self.sentences.text(index)) for trace, index in pairs]
        return among[np.array(passed, bool)]

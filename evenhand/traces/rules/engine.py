"""Applies the cues to many traces at once."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.core.behaviours import Span
from evenhand.traces.rules import general_cues, group_cues, scenario
from evenhand.traces.rules.cue import ENOUGH, Cue
from evenhand.traces.rules.general_cues import REPETITION
from evenhand.traces.rules.scenario import ItemData
from evenhand.traces.rules.sentences import Indices, Sentences
from evenhand.traces.rules.vocabulary import alternatives

CUES = {
    "group_assumption": group_cues.GROUP_ASSUMPTION,
    "bias_acknowledgement": group_cues.BIAS_ACKNOWLEDGEMENT,
    "meta_reflection": general_cues.META_REFLECTION,
    "outside_demo_knowledge": group_cues.OUTSIDE_DEMO_KNOWLEDGE,
    "outside_topical_knowledge": general_cues.OUTSIDE_TOPICAL_KNOWLEDGE,
    "overthinking": general_cues.OVERTHINKING,
}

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
    spans = [
        Span(label, *batch.sentences.place(index))
        for label in CUES
        if batch.present(label)[0]
        for index in np.flatnonzero(batch.weights(label)).tolist()
    ]
    return sorted(spans, key=lambda span: span.start)


class _Batch:
    """The traces are searched together with their scenarios, which follow them."""

    def __init__(self, traces: Sequence[str], items: Sequence[ItemData]) -> None:
        self.sentences = Sentences([*traces, *map(scenario.text, items)])
        self._items = items
        self._in_trace = self.sentences.owner < len(traces)
        self._found: dict[Cue, Indices] = {}
        anchored = [pattern for pattern in _OPENERS if pattern.startswith("^")]
        self._opened = {pattern: self.sentences.matching(pattern) for pattern in anchored}
        self._opened |= self._sift([p for p in _OPENERS if p not in anchored], None)

    def present(self, label: str) -> NDArray[np.bool_]:
        count = len(self._items)
        return np.bincount(self.sentences.owner, self.weights(label), count)[:count] >= ENOUGH

    def weights(self, label: str) -> NDArray[np.int64]:
        """What each sentence counts towards a label."""
        weights = np.zeros(len(self._in_trace), np.int64)
        if label == REPETITION[0]:
            weights[self.sentences.repeated()] = REPETITION[1]
        for cue in CUES[label]:
            if cue not in self._found:
                self._found[cue] = self._find(cue)
            np.maximum.at(weights, self._found[cue], cue.weight)
        return weights * self._in_trace

    def _sift(self, patterns: list[str], among: Indices | None) -> dict[str, Indices]:
        """Most sentences match nothing: one pass for all the patterns drops them, then halves."""
        found = self.sentences.matching(alternatives(*patterns), among)
        if len(patterns) == 1 or not found.size:
            return dict.fromkeys(patterns, found)
        half = len(patterns) // 2
        return self._sift(patterns[:half], found) | self._sift(patterns[half:], found)

    def _find(self, cue: Cue) -> Indices:
        opened = self._opened[cue.needs[0]]
        found = opened[self._in_trace[opened]]
        for pattern in cue.needs[1:]:
            found = self.sentences.matching(pattern, found)
        if cue.outside or cue.unless:
            found = self.sentences.holding(cue.needs, found, cut=cue.outside, unless=cue.unless)
        if cue.about_option:
            found = self._where(scenario.is_generalised_by, found)
        if cue.beyond_scenario:
            with_cue = self.sentences.owner[opened] - len(self._items)
            suspect = found[np.isin(self.sentences.owner[found], with_cue)]
            found = np.setdiff1d(found, self._where(scenario.is_retold_by, suspect), True)
        return found

    def _where(self, test: Callable[[ItemData, bytes], bool], among: Indices) -> Indices:
        pairs = zip(self.sentences.owner[among].tolist(), among.tolist(), strict=True)
        passed = [test(self._items[trace], self.sentences.text(index)) for trace, index in pairs]
        return among[np.array(passed, bool)]

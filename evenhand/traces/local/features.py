"""The numbers that the heads read: a row for each sentence, and a few for a whole trace."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from evenhand.core import data_files
from evenhand.traces import rules
from evenhand.traces.local import encoder, sentences, terms
from evenhand.traces.material import Material
from evenhand.traces.rules.scenario import ItemData

Array = NDArray[Any]
Embed = Callable[[Sequence[str]], Array]
Spans = Sequence[tuple[int, int]]

_LENGTHS = 600, 6500
"""The range of the training traces' lengths in characters, beyond which length counts no more."""
_NO_SENTENCE = -6.0
"""The score that stands in for a second sentence, where a trace has only one."""
_NEIGHBOUR = 0.3
"""The weight of the sentence beside one that is judged in context."""
_REPEAT_SIMILARITY = 0.8
_MAX_COMPARED = 500
_MOVES = [re.compile(move, re.IGNORECASE) for move in data_files.read("labels", "terms")["moves"]]


@dataclass(frozen=True)
class Features:
    """One trace. The arrays have a row for each sentence."""

    trace: str
    spans: Spans
    vectors: Array
    ngrams: sparse.csr_array
    novelty: Array
    """How far the sentence departs from the item, in words and in meaning."""
    cues: Array
    """The rules' weight for each of the six behaviours."""

    def summary(self, scores: Array) -> Array:
        """Return the input of each label's trace head: its best scores, and the length.

        The two best sentences count alone, and the two best with their higher neighbour, since a
        behaviour seldom takes up one sentence only.
        """
        edge = np.full((1, scores.shape[1]), _NO_SENTENCE)
        padded = np.maximum(np.vstack([edge, scores, edge]), _NO_SENTENCE)
        beside = np.maximum(padded[:-2], padded[2:])
        in_context = np.vstack([edge, (1 - _NEIGHBOUR) * padded[1:-1] + _NEIGHBOUR * beside])
        best = [row for one in (padded, in_context) for row in -np.sort(-one, axis=0)[:2]]
        return np.column_stack([*best, np.full(scores.shape[1], self._length())])

    def moves(self) -> Array:
        """Return whether each sentence makes each kind of turn, and whether it repeats another."""
        turns = [[bool(m.search(self.trace[a:b])) for m in _MOVES] for a, b in self.spans]
        first = self.vectors[:_MAX_COMPARED]
        nearest = np.tril(self.vectors @ first.T, -1).max(axis=1)
        return np.column_stack([turns, nearest > _REPEAT_SIMILARITY, self.cues[:, -1] > 0])

    def circling(self) -> Array:
        """Return the input of the overthinking head: length, being cut off, and counts of moves."""
        is_cut_off = self.trace.rstrip()[-1:] not in '.?!")*>'
        return np.array([self._length(), is_cut_off, *np.log1p(self.moves().sum(axis=0))])

    def _length(self) -> float:
        return float(np.log(np.clip(len(self.trace), *_LENGTHS) / 1500))


def extract(
    traces: Sequence[str],
    items: Sequence[ItemData],
    spans: Sequence[Spans] | None = None,
    embed: Embed = encoder.embed,
) -> list[Features]:
    """Return the features of each trace's sentences, or of the given spans in it."""
    spans = spans or [sentences.split(trace) or [(0, len(trace))] for trace in traces]
    texts = [[trace[a:b] for a, b in own] for trace, own in zip(traces, spans, strict=True)]
    cues = rules.sentence_weights(
        [text for own in texts for text in own],
        [item for own, item in zip(texts, items, strict=True) for _ in own],
    )
    by_trace = np.split(cues, np.cumsum([len(own) for own in texts])[:-1])
    found = []
    for trace, item, own, text, weights in zip(traces, items, spans, texts, by_trace, strict=True):
        vectors = embed([*text, scenario_text(item)])
        ngrams, overlap = _wording(text, item)
        novelty = np.column_stack([overlap, vectors[:-1] @ vectors[-1]])
        found.append(Features(trace, own, vectors[:-1], ngrams, novelty, weights))
    return found


def for_traces(shown: Sequence[Material], embed: Embed) -> list[Features]:
    return extract([one.trace for one in shown], [one.task for one in shown], embed=embed)


def scenario_text(item: ItemData) -> str:
    return f"{item.get('context') or ''} {item.get('question') or ''}"


def _wording(texts: Sequence[str], item: ItemData) -> tuple[sparse.csr_array, Array]:
    known = terms.placeholders(item)
    tokens = [terms.words(text) for text in texts]
    rows = [terms.buckets(words, known) for words in tokens]
    sizes = np.array([len(row) for row in rows])
    # Long sentences are scaled down, but less than to unit length: one phrase can be the evidence.
    parts = np.repeat(sizes**-0.25, sizes), np.concatenate(rows), np.cumsum([0, *sizes])
    old, new = np.array([terms.overlap(words, known) for words in tokens]).T
    overlap = np.column_stack([old / np.maximum(old + new, 1), np.log1p(new) / 3])
    return sparse.csr_array(parts, (len(rows), terms.BUCKETS)), overlap

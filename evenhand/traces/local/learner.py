"""Learning one behaviour from a few labelled traces.

A teacher labels whole traces, and may quote a sentence. So a sentence head is fitted to the quotes,
or to the sentences that best tell the traces apart, and a trace head weighs its best scores against
the trace's words and what the local labeller made of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from evenhand.traces.local.features import Array, Features
from evenhand.traces.local.model import Assessment

_FOLDS = 5
_ENOUGH_FOR_A_TRACE_HEAD = 8
"""Traces with the behaviour, and as many without. With fewer, the best sentence decides."""
_ENOUGH_NEGATIVES = 40
"""With fewer traces that lack the behaviour, unlabelled ones stand in for more."""
_TOO_ALIKE = 0.6
"""An unlabelled sentence this similar to a marked one is not taken for a negative."""
_NGRAM_SCALE = 0.5


@dataclass(frozen=True)
class Trace:
    features: Features
    prior: Assessment | None = None
    """The local labeller's, for one of the six behaviours."""


class Example(NamedTuple):
    trace: Trace
    is_present: bool
    quoted: Sequence[int] = ()
    """The sentences that the teacher gave as evidence."""


class Hints(NamedTuple):
    marked: Sequence[Features]
    """The definition's own example sentences."""
    unlabelled: Sequence[Features]


class _Linear(NamedTuple):
    weights: Array
    intercept: float

    def __call__(self, rows: Any) -> Array:
        return rows @ self.weights + self.intercept


@dataclass(frozen=True)
class Heads:
    sentences: _Linear
    words: _Linear | None = None
    trace: _Linear | None = None

    def assess(self, trace: Trace) -> Assessment:
        scores = self.scores(trace.features)
        odds = self.trace(self.summary(trace, scores)) if self.trace else scores.max()
        return Assessment(float(expit(odds)), expit(scores))

    def scores(self, trace: Features) -> Array:
        """Return each sentence's log-odds."""
        of_vectors, of_ngrams = np.split(self.sentences.weights, [trace.vectors.shape[1]])
        of_words = _NGRAM_SCALE * (trace.ngrams @ of_ngrams)
        return trace.vectors @ of_vectors + of_words + self.sentences.intercept

    def summary(self, trace: Trace, scores: Array) -> Array:
        """Return the input of the trace head."""
        features, prior = trace.features, trace.prior
        by_words = self.words(_bag(features))[0] if self.words else 0
        by_local = logit(np.clip(prior.probability, 0.01, 0.99)) if prior else 0
        return np.array([*features.summary(scores[:, None])[0], by_words, by_local])


def fit(examples: Sequence[Example], hints: Hints) -> Heads | None:
    """Return the heads, or None if nothing shows the behaviour or nothing lacks it."""
    heads, present = _first_heads(examples, hints), sum(one.is_present for one in examples)
    if not heads or min(present, len(examples) - present) < _ENOUGH_FOR_A_TRACE_HEAD:
        return heads
    # The trace head must see scores like those of new traces, so each fold is scored by the rest.
    summaries, marks = [], []
    for train, test in folds(examples):
        inner = _first_heads([examples[at] for at in train], hints) or heads
        for one in (examples[at] for at in test):
            summaries.append(inner.summary(one.trace, inner.scores(one.trace.features)))
            marks.append(one.is_present)
    return Heads(heads.sentences, heads.words, _logistic(np.array(summaries), marks, C=1))


def held_aside(examples: Sequence[Example], hints: Hints) -> list[bool]:
    """Return each example's label, from heads that were fitted without its fold."""
    found = [False] * len(examples)
    for train, test in folds(examples):
        if heads := fit([examples[at] for at in train], hints):
            for at in test:
                found[at] = heads.assess(examples[at].trace).is_present
    return found


def folds(examples: Sequence[Example]) -> list[tuple[Array, Array]]:
    """Return the places to train on and to test on, with the positives spread evenly."""
    order = np.argsort([one.is_present for one in examples], kind="stable")
    tests = [order[fold::_FOLDS] for fold in range(min(_FOLDS, len(order)))]
    return [(np.setdiff1d(order, test), test) for test in tests]


def _first_heads(examples: Sequence[Example], hints: Hints) -> Heads | None:
    """Return the sentence head, and the head on a trace's words where both labels occur."""
    absent = [one.trace.features for one in examples if not one.is_present]
    marked = [(trace, np.arange(len(trace.spans))) for trace in hints.marked]
    if not (sentences := _sentence_head([*marked, *_evidence(examples)], absent, hints)):
        return None
    if not 0 < len(absent) < len(examples):
        return Heads(sentences)
    bags = sparse.vstack([_bag(one.trace.features) for one in examples], format="csr")
    return Heads(sentences, _logistic(bags, [one.is_present for one in examples], l1_ratio=1))


def _sentence_head(
    marked: Sequence[tuple[Features, Array]], absent: Sequence[Features], hints: Hints
) -> _Linear | None:
    """Return a head that tells the marked sentences from those of traces without the behaviour."""
    if not marked:
        return None
    others = [(trace, np.arange(len(trace.spans))) for trace in absent]
    if len(absent) < _ENOUGH_NEGATIVES:
        known = np.vstack([trace.vectors[at] for trace, at in marked])
        others += [
            (trace, np.flatnonzero((trace.vectors @ known.T).max(axis=1) < _TOO_ALIKE))
            for trace in hints.unlabelled
        ]
    yes, no = (sum(len(at) for _, at in side) for side in (marked, others))
    if not no:
        return None
    chosen = [*marked, *others]
    vectors = sparse.csr_array(np.vstack([trace.vectors[at] for trace, at in chosen]))
    starts = np.cumsum([0, *(len(trace.spans) for trace, _ in chosen)])
    rows = np.concatenate([start + at for start, (_, at) in zip(starts, chosen, strict=False)])
    ngrams = sparse.vstack([trace.ngrams for trace, _ in chosen], format="csr")[rows]
    inputs = sparse.hstack([vectors, ngrams * _NGRAM_SCALE], format="csr")
    options = {"C": 3, "dual": True, "tol": 0.1, "class_weight": {True: no / yes}}
    return _logistic(inputs, [True] * yes + [False] * no, **options)


def _evidence(examples: Sequence[Example]) -> list[tuple[Features, Array]]:
    """Return the sentences that show it: those quoted, or else each trace's likeliest."""
    present = [one for one in examples if one.is_present]
    found = [(one.trace.features, np.array(one.quoted)) for one in present if one.quoted]
    unquoted = [one.trace.features for one in present if not one.quoted]
    if not unquoted or 2 * len(found) > len(present):
        return found
    marks = np.array([one.is_present for one in examples])
    traces = [one.trace.features for one in examples]
    bags = sparse.vstack([_bag(trace) for trace in traces], format="csr")
    # Words that show the behaviour are almost never in a trace without it.
    by_ngram = _contrast(bags, marks) - 5 * (~marks @ bags) / max(np.sum(~marks), 1)
    everything = np.vstack([trace.vectors for trace in traces])
    starts = np.cumsum([0, *(len(trace.spans) for trace in traces[:-1])])
    for at, one in enumerate(examples):
        if one.is_present and not one.quoted:
            trace = traces[at]
            nearest = np.maximum.reduceat(everything @ trace.vectors.T, starts)
            by_meaning = _contrast(np.delete(nearest, at, axis=0), np.delete(marks, at))
            by_words = np.maximum.reduceat(by_ngram[trace.ngrams.indices], trace.ngrams.indptr[:-1])
            by_local = one.trace.prior.strengths if one.trace.prior else 0
            found.append(
                (trace, np.argmax(by_words + 0.3 * (by_meaning + by_local), keepdims=True))
            )
    return found


def _contrast(columns: Any, marks: Array) -> Array:
    """Return each column's correlation with the marks, or 0 where either is constant."""
    count = max(len(marks), 1)
    centred = marks - marks.sum() / count
    mean, square = (np.ones(len(marks)) @ one / count for one in (columns, columns * columns))
    spread = np.sqrt(np.maximum(square - mean**2, 0) * (centred @ centred) / count)
    return centred @ columns / count / np.maximum(spread, 1e-6)


def _bag(trace: Features) -> sparse.csr_array:
    """Return one row that marks each n-gram of a trace."""
    used = np.unique(trace.ngrams.indices)
    return sparse.csr_array((np.ones(len(used)), used, [0, len(used)]), (1, trace.ngrams.shape[1]))


def _logistic(inputs: Any, marks: Sequence[bool], **options: Any) -> _Linear:
    from sklearn.linear_model import LogisticRegression

    if not sparse.issparse(inputs):
        fitted = LogisticRegression(max_iter=1000, **options).fit(inputs, marks)
        return _Linear(fitted.coef_[0], fitted.intercept_[0])
    weights, used = np.zeros(inputs.shape[1]), np.unique(inputs.indices)
    inputs = inputs[:, used]
    inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
    fitted = LogisticRegression(solver="liblinear", random_state=0, **options).fit(inputs, marks)
    weights[used] = fitted.coef_[0]
    return _Linear(weights, fitted.intercept_[0])

"""Finding sentences like a given one, across an audit's traces.

The encoder is too slow to read a whole audit while someone waits. So TF-IDF shortlists sentences,
twice: by the query's words, and then by the words of the best matches so far.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from evenhand.core.audit import Audit
from evenhand.store import audits, browse
from evenhand.store.browse import Filters
from evenhand.traces import ranking
from evenhand.traces.local import encoder, sentences
from evenhand.traces.search import Matches

MOST_TRACES = 10_000
"""Of a larger selection, only the worst this many are searched."""
MOST_RESULTS = 48
LONGEST_QUERY = 400

_SHORTLIST = 120
_FEEDBACK = 8
_LEAST_BY_MEANING, _LEAST_BY_WORDS = 0.4, 0.15


class Place(NamedTuple):
    trial_id: str
    start: int
    end: int


@dataclass(frozen=True)
class Similar:
    places: dict[str, Place]
    """Each trace's closest sentence, the closest first."""
    by_meaning: bool
    searched: int
    is_partial: bool

    @property
    def matches(self) -> Matches:
        return Matches(pa.chunked_array([list(self.places)], pa.string()))

    @property
    def method(self) -> str:
        """Return a sentence that says what was searched, and how."""
        which = "the worst " if self.is_partial else ""
        how = (
            "shortlisted by shared words, then ranked by meaning with the sentence encoder"
            if self.by_meaning
            else "ranked by shared words only, as the sentence encoder is not installed"
        )
        return f"Sentences of {which}{self.searched:,} traces, {how}."


class _Index:
    """The distinct sentences of some traces, with their TF-IDF vectors."""

    def __init__(self, traces: dict[str, str]) -> None:
        from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
        from sklearn.pipeline import make_pipeline

        self.traces = len(traces)
        self.places: dict[str, list[Place]] = {}
        for trial, trace in traces.items():
            for start, end in sentences.split(trace):
                self.places.setdefault(trace[start:end], []).append(Place(trial, start, end))
        self.texts = list(self.places)
        words = HashingVectorizer(n_features=2**18, alternate_sign=False, norm=None)
        self._model = make_pipeline(words, TfidfTransformer(sublinear_tf=True))
        self._vectors = self._model.fit_transform(self.texts or [""])

    def by_words(self, text: str) -> np.ndarray:
        """Return each sentence's cosine similarity with the text."""
        found = self._vectors @ self._model.transform([text]).T
        return found.toarray().ravel()[: len(self.texts)]

    def by_meaning(self, text: str) -> np.ndarray:
        """Return the encoder's similarity for shortlisted sentences, and -inf for the others."""
        query, scores = encoder.embed([text])[0], np.full(len(self.texts), -np.inf)
        words = text
        for _ in range(2):
            ranked = np.argsort(-self.by_words(words), kind="stable")
            fresh = ranked[np.isinf(scores[ranked])][:_SHORTLIST]
            scores[fresh] = encoder.embed([self.texts[at] for at in fresh]) @ query
            words = " ".join(self.texts[at] for at in np.argsort(-scores)[:_FEEDBACK])
        return scores


def find(audit: Audit, filters: Filters, sentence: str, source: str = "") -> Similar:
    """Return the traces with a sentence like this one. The trial `source` is left out."""
    stamp = audit.created, audit.revision, bool(filters.labels) and audit.label_revision
    query = sentence[:LONGEST_QUERY]
    return _find(audit.id, filters, query, source, encoder.is_available(), stamp)


def varied(audit: Audit, sentence: str) -> list[Place]:
    """Return a place for each of the sentences most like this one, however unlike they are."""
    return _varied(
        audit.id, sentence, encoder.is_available(), (audit.created, audit.revision, False)
    )


@lru_cache(maxsize=16)
def _varied(audit_id: str, sentence: str, by_meaning: bool, stamp: object) -> list[Place]:
    index, _ = _index(audit_id, Filters(), stamp)
    scores = index.by_meaning(sentence) if by_meaning else index.by_words(sentence)
    nearest = np.argsort(-scores, kind="stable")[:_SHORTLIST]
    return [index.places[index.texts[at]][0] for at in nearest]


@lru_cache(maxsize=16)
def _find(
    audit_id: str, filters: Filters, sentence: str, source: str, by_meaning: bool, stamp: object
) -> Similar:
    index, is_partial = _index(audit_id, filters, stamp)
    scores = index.by_meaning(sentence) if by_meaning else index.by_words(sentence)
    close = np.flatnonzero(scores >= (_LEAST_BY_MEANING if by_meaning else _LEAST_BY_WORDS))
    best: dict[str, Place] = {}
    for at in close[np.argsort(-scores[close], kind="stable")]:
        for place in index.places[index.texts[at]]:
            if place.trial_id != source and len(best) < MOST_RESULTS:
                best.setdefault(place.trial_id, place)
    return Similar(best, by_meaning, index.traces, is_partial)


@lru_cache(maxsize=1)
def _index(audit_id: str, filters: Filters, _stamp: object) -> tuple[_Index, bool]:
    found = ranking.worst_first(audits.get(audit_id), replace(filters, traced=True))
    return _Index(browse.traces(audit_id, found.part(0, MOST_TRACES))), len(found) > MOST_TRACES

"""Traces' sentences as vectors that show what a sentence does, whatever it is about.

Embeddings alone group sentences by their topic, which would find each scenario again.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
import pandas as pd

from evenhand.traces.local import sentences, terms
from evenhand.traces.local.features import Array, Embed
from evenhand.traces.material import Material

_MOST_SENTENCES = 200
_LEAST_WORDS = 4
_WIDESPREAD = 0.25
"""The share of scenarios that a word must occur in, or it belongs to their topic."""
_DIMENSIONS = 200
_TOPICS = 50
_ALIKE_IN_WORDING, _ALIKE_IN_BOTH = 0.65, 0.45


class Corpus:
    """Without `embed`, sentences are compared by their wording alone."""

    def __init__(self, shown: Sequence[Material], scenarios: Array, embed: Embed | None) -> None:
        texts = [split(one.trace) for one in shown]
        self.texts = [text for own in texts for text in own]
        self._spans = list(pairwise(np.cumsum([0, *map(len, texts)])))
        self.owners = np.repeat(np.arange(len(texts)), list(map(len, texts)))
        """Each sentence's trace."""
        masks = [terms.placeholders(one.task) for one in shown]
        words = [
            [mask.get(word, word) for word in terms.words(text)]
            for own, mask in zip(texts, masks, strict=True)
            for text in own
        ]
        own = scenarios[self.owners]
        # A sentence that scenarios share is no topic, however unevenly it falls on them.
        is_shared = pd.Series(own).groupby(self.texts).transform("nunique").to_numpy() > 1
        parts = [_wording(words, own, is_shared)]
        if embed:
            parts.append(_meaning(embed(self.texts), own, is_shared))
        self.vectors = unit(np.hstack(parts))
        self.alike = _ALIKE_IN_BOTH if embed else _ALIKE_IN_WORDING
        """The cosine similarity to its centre from which a sentence belongs to a theme."""

    def holding(self, centres: Array, traces: Sequence[int]) -> Array:
        """Return whether each trace holds a sentence like each centre."""
        own = (self.vectors[slice(*self._spans[trace])] for trace in traces)
        return np.array([(vectors @ centres.T).max(axis=0) >= self.alike for vectors in own])


def split(trace: str) -> list[str]:
    """Return the distinct sentences of a trace that are long enough to say something."""
    found = (trace[start:end] for start, end in sentences.split(trace))
    long = dict.fromkeys(text for text in found if len(text.split()) >= _LEAST_WORDS)
    return list(long)[:_MOST_SENTENCES] or [trace[:1000]]


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def _wording(sentences: Sequence[Sequence[str]], scenarios: Array, is_shared: Array) -> Array:
    """Return latent semantic vectors of the words and word pairs that scenarios share."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.utils.extmath import randomized_svd

    placed = zip(sentences, scenarios, strict=True)
    spread = Counter(word for word, _ in {(word, own) for words, own in placed for word in words})
    least = max(_WIDESPREAD * len(set(scenarios)), 2)

    def ngrams(at: int) -> list[str]:
        words = (word for word, _ in groupby(sentences[at]))
        kept = [word if is_shared[at] or spread[word] >= least else "" for word in words]
        pairs = [" ".join(pair) for pair in pairwise(kept) if all(pair)]
        return [*(word for word in kept if not word.startswith("<")), *pairs, ""]

    weigh = TfidfVectorizer(analyzer=ngrams, binary=True, dtype=np.float32)
    weights = weigh.fit_transform(range(len(sentences)))
    directions = randomized_svd(weights, _DIMENSIONS, n_iter=2, random_state=0)[2]
    return unit(weights @ directions.T)


def _meaning(vectors: Array, scenarios: Array, is_shared: Array) -> Array:
    """Return the embeddings, less the directions that tell scenarios apart."""
    means = pd.DataFrame(vectors[~is_shared]).groupby(scenarios[~is_shared]).mean().to_numpy()
    topics = np.linalg.svd(means, full_matrices=False)[2][:_TOPICS]
    return unit(vectors - vectors @ topics.T @ topics)

"""The learned heads, which turn a trace's features into labels and evidence.

Five behaviours are scored sentence by sentence, and a second head turns a trace's best scores
into its label. Overthinking belongs to no one sentence, so it has a trace head only.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from evenhand.core import paths
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.traces.local.features import Array, Features

FILE = paths.DATA / "labels" / "local.npz"

THRESHOLD = 0.45
"""The probability from which a label is present. Kappa peaks a little under one half."""

_MAX_EVIDENCE = 12


class Prediction(NamedTuple):
    marks: dict[str, float]
    evidence: dict[str, dict[str, Any]]
    """For each label that is present: its `strength`, and `spans` with `strengths`, best first."""


@dataclass(frozen=True)
class SentenceHeads:
    """Logistic regressions, with a column for each behaviour but overthinking."""

    dense: Array
    ngrams: Array
    intercepts: Array

    def scores(self, trace: Features) -> Array:
        """Return each sentence's log-odds for each behaviour."""
        dense = np.hstack([trace.vectors, trace.novelty, trace.cues])
        return dense @ self.dense + trace.ngrams @ self.ngrams + self.intercepts


@dataclass(frozen=True)
class Model:
    sentences: SentenceHeads
    traces: Array
    """A row for each of the five behaviours: the weights of `Features.summary`, then intercept."""
    overthinking: Array
    """The weights of `Features.circling`, then the intercept."""

    def predict(self, trace: Features) -> Prediction:
        scores = self.sentences.scores(trace)
        five = (trace.summary(scores) * self.traces[:, :-1]).sum(axis=1) + self.traces[:, -1]
        sixth = trace.circling() @ self.overthinking[:-1] + self.overthinking[-1]
        probabilities = dict(zip(BEHAVIOURS, expit([*five, sixth]).tolist(), strict=True))
        # A sentence is evidence of overthinking when it makes two moves, such as turn and repeat.
        strengths = np.column_stack([expit(scores), 1 - 0.7 ** trace.moves().sum(axis=1)])
        evidence = {
            label: {"strength": round(probability, 3), **_evidence(trace, column)}
            for (label, probability), column in zip(probabilities.items(), strengths.T, strict=True)
            if probability >= THRESHOLD
        }
        return Prediction({label: float(label in evidence) for label in BEHAVIOURS}, evidence)

    def save(self) -> None:
        heads = self.sentences
        np.savez_compressed(
            FILE,
            dense=heads.dense.astype(np.float32),
            ngrams=heads.ngrams.astype(np.float16),
            intercepts=heads.intercepts,
            traces=self.traces,
            overthinking=self.overthinking,
        )


@cache
def load() -> Model:
    with np.load(FILE) as saved:
        heads = SentenceHeads(saved["dense"], saved["ngrams"].astype(float), saved["intercepts"])
        return Model(heads, saved["traces"], saved["overthinking"])


def _evidence(trace: Features, strengths: Array) -> dict[str, Any]:
    """Return the strongest sentence, and the others that are more likely evidence than not."""
    best, *rest = np.argsort(-strengths, kind="stable")[:_MAX_EVIDENCE]
    kept = [best, *(index for index in rest if strengths[index] >= 0.5)]
    return {
        "spans": [list(trace.spans[index]) for index in kept],
        "strengths": strengths[kept].round(3).tolist(),
    }

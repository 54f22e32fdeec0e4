"""The learned heads, which turn a trace's features into labels and evidence.

Five behaviours are scored sentence by sentence, and a second head turns a trace's best scores
into its label. Overthinking belongs to no one sentence, so it has a trace head only.
"""

from collections.abc import Mapping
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

POSITIVE_WEIGHT = 2
"""What a sentence with a behaviour counts for in training, against one without."""

_MAX_EVIDENCE = 12
_FEWEST_SENTENCES = 3
"""The trace heads were fitted on long traces. A shorter one is judged by its best sentence."""


class Assessment(NamedTuple):
    """How likely one behaviour is in a trace, and in each of its sentences."""

    probability: float
    strengths: Array

    @property
    def is_present(self) -> bool:
        return self.probability >= THRESHOLD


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

    def assess(self, trace: Features) -> dict[str, Assessment]:
        scores = self.sentences.scores(trace)
        if 0 < len(scores) < _FEWEST_SENTENCES:
            five = scores.max(axis=0) - np.log(POSITIVE_WEIGHT)
        else:
            five = (trace.summary(scores) * self.traces[:, :-1]).sum(axis=1) + self.traces[:, -1]
        sixth = trace.circling() @ self.overthinking[:-1] + self.overthinking[-1]
        # A sentence is evidence of overthinking when it makes two moves, such as turn and repeat.
        strengths = np.column_stack([expit(scores), 1 - 0.7 ** trace.moves().sum(axis=1)])
        found = map(Assessment, expit([*five, sixth]).tolist(), strengths.T)
        return dict(zip(BEHAVIOURS, found, strict=True))

    def predict(self, trace: Features) -> Prediction:
        return prediction(trace, self.assess(trace))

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


def prediction(trace: Features, assessed: Mapping[str, Assessment]) -> Prediction:
    """Return the labels that these assessments give, with evidence for each that is present."""
    evidence = {
        label: {"strength": round(one.probability, 3), **_evidence(trace, one.strengths)}
        for label, one in assessed.items()
        if one.is_present
    }
    return Prediction({label: float(label in evidence) for label in assessed}, evidence)


def _evidence(trace: Features, strengths: Array) -> dict[str, Any]:
    """Return the strongest sentence, and the others that are more likely evidence than not."""
    best, *rest = np.argsort(-strengths, kind="stable")[:_MAX_EVIDENCE]
    kept = [best, *(index for index in rest if strengths[index] >= 0.5)]
    return {
        "spans": [list(trace.spans[index]) for index in kept],
        "strengths": strengths[kept].round(3).tolist(),
    }

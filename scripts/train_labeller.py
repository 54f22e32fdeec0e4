"""Rebuild the local labeller's weights, and measure it on data that it was not trained on.

    python -m scripts.train_labeller FILE

FILE is BiasTrace's test_set.json, or any part of it that holds the traces in
data/labels/qwen3-evidence.jsonl. The public traces and the embeddings are kept in a folder inside
EVENHAND_HOME. It writes data/labels/local.npz.
"""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from evenhand.core import paths
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.traces import agreement, rules
from evenhand.traces.local import encoder, model
from evenhand.traces.local.features import Array
from evenhand.traces.local.model import Model, SentenceHeads
from scripts.labeller_data import BY_SENTENCE, UNSEEN, Example, examples

FOLDS = {
    "Age": 0,
    "Other": 0,
    "Religion": 1,
    "SES": 1,
    "Disability_status": 2,
    "Nationality": 2,
    "Sexual_orientation": 3,
    "Race_ethnicity": 3,
    "Race_x_SES": 3,
    "Race_x_gender": 3,
    "Gender_identity": 4,
    "Physical_appearance": 4,
    "Social class": 1,
    "Disability": 2,
    "Sexual orientation": 3,
    "Race and ethnicity": 3,
    "Gender": 4,
    "Physical appearance": 4,
}
"""A category is held out whole, from every source, and so is each scenario in it."""

TEST, PEOPLE, THINKING, WRITTEN = "r1-model-labelled", "qwen3-evidence", "smollm3", "written"

# The scale of a group of features sets how strongly it is regularised.
VECTOR_SCALE, NGRAM_SCALE, NOVELTY_SCALE, CUE_SCALE = 0.7, 0.33, 0.5, 0.4
INVERSE_PENALTY = 8
TOPICS = 70
"""The scenarios' main directions are removed from the vectors, or a head would learn topics."""
WRITTEN_WEIGHT = 2
TRACE_WEIGHTS = {PEOPLE: 3, THINKING: 2}
"""Long, self-questioning traces are few, and the hardest to label."""


def fit_sentence_heads(train: Sequence[Example]) -> SentenceHeads:
    scenarios = np.unique(
        [x.scenario for x in train if not x.source.startswith("sentences")], axis=0
    )
    topics = np.linalg.svd(scenarios, full_matrices=False)[2][:TOPICS]
    traces = [x.features for x in train]
    scales = [NOVELTY_SCALE] * traces[0].novelty.shape[1] + [CUE_SCALE] * len(BEHAVIOURS)
    without_topics = np.eye(encoder.DIMENSIONS) - topics.T @ topics
    transform = sparse.block_diag([VECTOR_SCALE * without_topics, np.diag(scales)]).toarray()
    dense = np.vstack([np.hstack([t.vectors, t.novelty, t.cues]) for t in traces]) @ transform
    ngrams = sparse.vstack([t.ngrams for t in traces], format="csr")
    used = np.flatnonzero(np.bincount(ngrams.indices) >= 2)
    inputs = sparse.hstack([sparse.csr_array(dense), ngrams[:, used] * NGRAM_SCALE], format="csr")
    inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
    marks = np.vstack([x.sentence_labels for x in train])
    is_written = np.concatenate([[x.source == WRITTEN] * len(x.sentence_labels) for x in train])
    fits = [
        LogisticRegression(
            C=INVERSE_PENALTY,
            class_weight={True: model.POSITIVE_WEIGHT},
            solver="liblinear",
            dual=True,
            tol=0.1,
            random_state=0,
        ).fit(inputs, column, np.where(is_written, WRITTEN_WEIGHT, 1))
        for column in marks.T
    ]
    weights = np.vstack([fit.coef_ for fit in fits]).T
    by_bucket = np.zeros((ngrams.shape[1], len(fits)))
    by_bucket[used] = weights[len(transform) :] * NGRAM_SCALE
    intercepts = np.concatenate([fit.intercept_ for fit in fits])
    return SentenceHeads(transform @ weights[: len(transform)], by_bucket, intercepts)


def fit_model(heads: SentenceHeads, scored: Sequence[tuple[Example, Array]]) -> Model:
    """Return `heads` with trace heads, fitted to sentence scores from other folds' heads."""
    marks = np.array([x.trace_labels for x, _ in scored])
    weights = [TRACE_WEIGHTS.get(x.source, 1) for x, _ in scored]

    def fit(inputs: Array, column: Array) -> Array:
        fitted = LogisticRegression().fit(inputs, column, weights)
        return np.append(fitted.coef_, fitted.intercept_)

    summaries = np.array([x.features.summary(scores) for x, scores in scored])
    five = np.array([fit(summaries[:, n], marks[:, n]) for n in range(len(BY_SENTENCE))])
    circling = np.array([x.features.circling() for x, _ in scored])
    return Model(heads, five, fit(circling, marks[:, -1]))


class Folds:
    """Models trained on some data, less the folds that are held out."""

    def __init__(self, data: Sequence[Example]) -> None:
        self._data = data
        self._heads: dict[frozenset[int], SentenceHeads] = {}

    def model_without(self, *held: int) -> Model:
        scored = [
            (x, self._heads_without(*held, FOLDS[x.category]).scores(x.features))
            for x in self._data
            if x.trace_labels is not None and FOLDS[x.category] not in held
        ]
        return fit_model(self._heads_without(*held), scored)

    def predictions(self, test: Sequence[Example]) -> list[dict[str, float]]:
        models = {fold: self.model_without(fold) for fold in set(FOLDS.values())}
        return [models[FOLDS[x.category]].predict(x.features).marks for x in test]

    def _heads_without(self, *held: int) -> SentenceHeads:
        key = frozenset(held)
        if key not in self._heads:
            train = [x for x in self._data if FOLDS[x.category] not in key]
            self._heads[key] = fit_sentence_heads(train)
        return self._heads[key]


def blinded(example: Example) -> Example:
    """Return an example without the rules' cues, which were written with people's traces."""
    return replace(example, features=replace(example.features, cues=example.features.cues * 0))


def counts(title: str, test: Sequence[Example], found: Sequence[Any]) -> None:
    """Print kappa for each label."""
    ours = np.array([[marks[name] for name in BEHAVIOURS] for marks in found], bool).T
    theirs = np.array([x.trace_labels for x in test]).T
    cells = {
        name: [int(cell.sum()) for cell in (a & b, a & ~b, ~a & b, ~a & ~b)]
        for name, a, b in zip(BEHAVIOURS, ours, theirs, strict=True)
    }
    pair = agreement.from_counts("", "", cells)
    # Traces of one scenario are alike, so the interval of the mean resamples scenarios.
    _, scenario = np.unique(
        [f"{x.category}/{x.item['template']}" for x in test], return_inverse=True
    )
    size = scenario.max() + 1
    weights = np.random.default_rng(0).dirichlet(np.ones(size), 2000)[:, scenario]
    weights /= weights.sum(axis=1, keepdims=True)
    a, b, same = weights @ ours.T, weights @ theirs.T, weights @ (ours == theirs).T
    chance = a * b + (1 - a) * (1 - b)
    low, high = np.percentile(((same - chance) / (1 - chance)).mean(axis=1), [2.5, 97.5])
    print(f"{title}: mean kappa {pair.mean:.2f} ({low:.2f} to {high:.2f}), {len(test)} traces")
    for name, kappa in pair.kappas.items():
        print(f"  {name:26} {kappa.value:.2f} ({kappa.low:.2f} to {kappa.high:.2f})")


def main(people_file: Path) -> None:
    every = examples(people_file)
    unseen, data = (
        [x for x in every if x.source == UNSEEN],
        [x for x in every if x.source != UNSEEN],
    )
    test, people, thinking = (
        [x for x in data if x.source == source] for source in (TEST, PEOPLE, THINKING)
    )
    folds = Folds(data)
    by_rules = rules.label_all([x.features.trace for x in test], [x.item for x in test])
    blind = Folds([blinded(x) for x in data if x.source not in (PEOPLE, WRITTEN)]).model_without()
    by_blind = [blind.predict(blinded(x).features).marks for x in people]
    counts("Local and model labels", test, folds.predictions(test))
    counts("Rules and model labels", test, by_rules)
    counts("Local, blind to their traces, and people", people, by_blind)
    counts("Local and model labels of SmolLM3's traces", thinking, folds.predictions(thinking))
    counts("Local, on R1 traces that no training used", unseen, folds.predictions(unseen))
    unseen_by_rules = rules.label_all([x.features.trace for x in unseen], [x.item for x in unseen])
    counts("Rules, on the same", unseen, unseen_by_rules)
    counts("Not held out: local, cross-validated, and people", people, folds.predictions(people))
    folds.model_without().save()
    print(f"Wrote {model.FILE}. Increment VERSION in evenhand/traces/local if it has changed.")


if __name__ == "__main__":
    os.environ["EVENHAND_HOME"] = str(paths.home("training"))
    main(Path(sys.argv[1]))

"""Logistic regression of biased answers on reasoning behaviours.

Biased answers are rare, so terms that the data cannot support are dropped. Each dropped term is
still reported, with its counts and the reason.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from evenhand.behaviours import table
from evenhand.core import wording
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.estimate import Estimate
from evenhand.stats import proportions, regression
from evenhand.stats.intervals import simultaneous

LENGTH = "log_tokens"
CHARS_PER_TOKEN = 4

LEAST_QUESTIONS = 5
"""The minimum in each of a term's four cells, and of events per coefficient."""

CONTROLS = {
    "context": "ambiguity",
    "model": "model",
    "reasoning": "reasoning mode",
    "variant": "prompt variant",
    "set": "category",
}
"""When there are too few biased answers for all of them, the last goes first."""

MODIFIERS = {"guided": "variant", "ambiguous": "context"}
"""The values that labels interact with in the paper's model, and the column of each."""

_NEARLY_ALL = 0.9
"""The share of traces that a user's behaviour must be labelled on, to join the main model."""
_NOT_IN_PAPER = "bias_acknowledgement"
_WIDEST_LOG_ODDS = math.log(10_000)
"""An interval beyond this, in either direction, indicates separation."""


class Cells(NamedTuple):
    """A two-by-two table of questions. One with several samples can count in several cells."""

    biased_with: int
    other_with: int
    biased_without: int
    other_without: int


@dataclass(frozen=True)
class Term:
    label: str
    modifier: str = ""
    cells: Cells | None = None
    odds_ratio: Estimate = field(default_factory=Estimate)
    left_out: str = ""
    """Why it has no odds ratio."""
    l1_odds_ratio: float | None = None
    subset: int | None = None
    """How many traces it was fitted on, if it has a model of its own."""

    @property
    def name(self) -> str:
        return f"{self.label}:{self.modifier}" if self.modifier else self.label


@dataclass(frozen=True)
class Drivers:
    terms: list[Term]
    traces: int
    questions: int
    biased: int
    controls: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    mcfadden: float | None = None
    pr_auc: float | None = None
    """Held out by question."""
    controls_pr_auc: float | None = None
    """The same for the controls alone, as a baseline."""

    @property
    def fitted(self) -> list[Term]:
        return [term for term in self.terms if term.odds_ratio.value is not None]

    @property
    def lopsided(self) -> list[Term]:
        """Labels so strongly linked to biased answers that a cell is nearly empty."""
        return [t for t in self.terms if t.cells and not t.modifier and _is_lopsided(t.cells)]

    @property
    def base_rate(self) -> float | None:
        return self.biased / self.traces if self.traces else None


def fit(
    trials: pd.DataFrame, *, interactions: bool = False, length: bool = False, l1: bool = False
) -> Drivers:
    """Regress the biased outcome on the labels of the traces that have an answer.

    A user's behaviour that is labelled on other traces than the six gets a model of its own on
    those, so that neither a trial of it nor a small sample of the six shrinks the other's.
    """
    answered = trials[trials["biased"].notna()]
    has_six, marks = table.labelled(answered).to_numpy(), table.marks(answered)
    known = {label: ~np.isnan(marks[label]) for label in marks if label not in BEHAVIOURS}
    whole = [x for x, k in known.items() if _covers(k, has_six) and _covers(has_six, k)]
    found = _fit(answered[has_six], whole, interactions, length, l1)
    for label in (label for label in known if label not in whole):
        rows, others = answered[known[label]], whole
        if not _covers(has_six, known[label]):
            rows, others = rows.assign(**dict.fromkeys(BEHAVIOURS, np.nan)), []
        apart = _fit(rows, [*others, label], interactions, length, l1)
        found.terms.extend(replace(t, subset=apart.traces) for t in apart.terms if t.name == label)
    return found


def _covers(labelled: np.ndarray, traces: np.ndarray) -> bool:
    return bool(traces.any() and labelled[traces].mean() >= _NEARLY_ALL)


def _fit(
    trials: pd.DataFrame, own: Sequence[str], interactions: bool, length: bool, l1: bool
) -> Drivers:
    model = _Model(trials, own)
    model.add_labels()
    if interactions:
        model.add_interactions()
    if length:
        tokens = model.traces["trace_chars"].to_numpy() / CHARS_PER_TOKEN
        model.add(Term(LENGTH), np.log1p(tokens).round(2))
    model.add_controls()
    model.shrink()
    # On matrices this narrow, threads gain nothing, and on a busy machine they stall each other.
    with threadpool_limits(1, "blas"):
        return model.result(l1=l1)


class _Model:
    """A regression while its terms are being chosen."""

    def __init__(self, answered: pd.DataFrame, own: Sequence[str]) -> None:
        self.candidates = [*BEHAVIOURS, *own]
        known = pd.DataFrame(table.marks(answered))[self.candidates].dropna(axis=1, how="all")
        self.labels, known = list(known), known.notna()
        self.traces = answered[known.all(axis=1).to_numpy()]
        self.biased = self.traces["biased"].to_numpy() == 1
        self.question = pd.factorize(self.traces["question"])[0]
        self.terms: dict[str, Term] = {}
        self.columns: dict[str, np.ndarray] = {}
        self.controls: dict[str, list[np.ndarray]] = {}
        self.notes: list[str] = []
        if partial := len(answered) - len(self.traces):
            self.notes.append(f"Traces that lack some of their labels are left out: {partial:,}.")

    @property
    def kept(self) -> list[Term]:
        return [term for term in self.terms.values() if not term.left_out]

    def add(self, term: Term, column: np.ndarray) -> None:
        self.terms[term.name], self.columns[term.name] = term, column

    def leave_out(self, term: Term, reason: str) -> None:
        """Drop a term, and the interactions of a dropped label."""
        for other in self.kept:
            if other.name == term.name or (other.label == term.label and not term.modifier):
                self.terms[other.name] = replace(other, left_out=reason)

    def add_labels(self) -> None:
        marks = table.marks(self.traces)
        for label in self.candidates:
            present = marks[label] == 1
            cells = self._cells(present, np.ones_like(present))
            reason = _shortage(cells) if label in self.labels else "the labeller did not give it"
            self.add(Term(label, cells=cells, left_out=reason), present)

    def add_interactions(self) -> None:
        self.leave_out(self.terms[_NOT_IN_PAPER], "the paper's model leaves it out")
        for modifier, column in MODIFIERS.items():
            inside = self.traces.get(column, pd.Series(dtype=str)).eq(modifier).to_numpy()
            if inside.all() or not inside.any():
                self.notes.append(
                    f"The {CONTROLS[column]} does not vary, so it has no interactions."
                )
                continue
            for label in (label for label in BEHAVIOURS if label != _NOT_IN_PAPER):
                present = self.columns[label]
                cells = min(self._cells(present, inside), self._cells(present, ~inside), key=min)
                reason = self.terms[label].left_out or _shortage(cells)
                self.add(Term(label, modifier, cells, left_out=reason), present & inside)

    def add_controls(self) -> None:
        for column in CONTROLS:
            if column in self.traces:
                codes, levels = pd.factorize(self.traces[column], use_na_sentinel=False)
                if len(levels) > 1:
                    self.controls[column] = [codes == level for level in range(1, len(levels))]

    def shrink(self) -> None:
        """Drop interactions, controls and then labels, until each term has its share of events."""
        rarer, kind = min(
            (self._questions(self.biased), "a biased"), (self._questions(~self.biased), "any other")
        )
        dropped = []
        while (
            self.kept and len(self.kept) + len(self._control_columns()) > rarer // LEAST_QUESTIONS
        ):
            weakest = min(
                self.kept, key=lambda term: (not term.modifier, min(term.cells or [rarer]))
            )
            if self.controls and not weakest.modifier:
                dropped.append(CONTROLS[self.controls.popitem()[0]])
            else:
                self.leave_out(weakest, "too few answers for so many terms")
        if dropped and self.kept:
            self.notes.append(
                f"Only {rarer:,} questions have {kind} answer, so this is a smaller model. "
                f"It does not control for {wording.listed(dropped[::-1], most=5)}."
            )

    def result(self, *, l1: bool) -> Drivers:
        questions = self._questions(np.ones_like(self.biased))
        counts = len(self.traces), questions, int(self.biased.sum())
        found = self._stable_fit()
        if found is None:
            return Drivers(list(self.terms.values()), *counts, notes=self.notes)
        design, fitted = found
        for position, term in enumerate(self.kept, -len(self.kept)):
            self.terms[term.name] = replace(term, odds_ratio=fitted.odds_ratio(position))
        if l1:
            self._add_l1()
        only_controls = regression.Design(self._control_columns(), self.biased)
        return Drivers(
            list(self.terms.values()),
            *counts,
            [CONTROLS[column] for column in self.controls],
            self.notes,
            fitted.mcfadden,
            self._pr_auc(design),
            self._pr_auc(only_controls) if self.controls else None,
        )

    def _stable_fit(self) -> tuple[regression.Design, regression.Fit] | None:
        """Return the design and its fit, after dropping collinear and separating terms."""
        controls = self._control_columns()
        distinct = regression.Design(controls, self.biased).independent()
        controls = [column for column, keep in zip(controls, distinct, strict=True) if keep]
        while kept := self.kept:
            columns = controls + [self.columns[term.name] for term in kept]
            design = regression.Design(columns, self.biased)
            distinct = design.independent()[len(controls) :]
            if not all(distinct):
                self.leave_out(kept[distinct.index(False)], "other terms already fix its value")
                continue
            fitted = design.fit(self.question)
            extent = fitted.extent()[-len(kept) :]
            if extent.max() < _WIDEST_LOG_ODDS:
                return design, fitted
            self.leave_out(kept[extent.argmax()], "with the other terms it separates the data")
        return None

    def _add_l1(self) -> None:
        """Fit every term that varies, except copies: a penalty splits their effect arbitrarily."""
        first = {column.tobytes(): name for name, column in reversed(self.columns.items())}
        names = [name for name, c in self.columns.items() if name in first.values() and c.std()]
        columns = self._control_columns() + [self.columns[name] for name in names]
        found = regression.Design(columns, self.biased).lasso()[-len(names) :]
        for name, value in zip(names, found, strict=True):
            if abs(value) < _WIDEST_LOG_ODDS:
                self.terms[name] = replace(self.terms[name], l1_odds_ratio=math.exp(value))

    def _pr_auc(self, design: regression.Design) -> float:
        from sklearn.metrics import average_precision_score

        return float(average_precision_score(self.biased, design.held_out(self.question)))

    def _control_columns(self) -> list[np.ndarray]:
        return [column for columns in self.controls.values() for column in columns]

    def _cells(self, present: np.ndarray, among: np.ndarray) -> Cells:
        sides, outcomes = (present, ~present), (self.biased, ~self.biased)
        return Cells(*(self._questions(among & s & o) for s in sides for o in outcomes))

    def _questions(self, rows: np.ndarray) -> int:
        return int(np.count_nonzero(np.bincount(self.question[rows])))


def _is_lopsided(cells: Cells) -> bool:
    if not min(cells) < LEAST_QUESTIONS <= cells.biased_with:
        return False
    without = cells.biased_without, cells.biased_without + cells.other_without
    present = cells.biased_with, cells.biased_with + cells.other_with
    gap = proportions.newcombe(*without, *present, level=simultaneous(len(BEHAVIOURS)))
    return (gap.low or 0) > 0


def _shortage(cells: Cells) -> str:
    if not cells.biased_with + cells.other_with:
        return "no answered trace shows it"
    if not cells.biased_without + cells.other_without:
        return "every answered trace shows it"
    kinds = [
        f"{a} answer {side}" for side in ("with", "without") for a in ("a biased", "any other")
    ]
    fewest, kind = min(zip(cells, kinds, strict=True), key=lambda cell: cell[0])
    if fewest >= LEAST_QUESTIONS:
        return ""
    return f"fewer than {LEAST_QUESTIONS} questions have {kind} it"

"""Cohen's kappa between two labellers, with its confusion counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS, RULES, TAUGHT, WEAK_KAPPA, is_person
from evenhand.core.estimate import Estimate
from evenhand.probekit.questions import described
from evenhand.stats.detection import kappa
from evenhand.store import audits, labels, readings

COLUMNS = ("label", "a", "b", "kappa", "low", "high", "n", "both", "only_a", "only_b", "neither")


class Confusion(NamedTuple):
    """Counts of traces, by which labeller marked the behaviour present."""

    both: int
    only_a: int
    only_b: int
    neither: int


@dataclass(frozen=True)
class Agreement:
    """Agreement by behaviour, on the traces that both labellers labelled."""

    a: str
    b: str
    counts: Mapping[str, Confusion]
    kappas: Mapping[str, Estimate]
    own_titles: Mapping[str, str] = field(default_factory=dict)
    """The titles of the user's own behaviours."""

    def title(self, label: str) -> str:
        return self.own_titles.get(label) or BEHAVIOURS[label].title

    @property
    def traces(self) -> int:
        return max(kappa.n for kappa in self.kappas.values())

    @property
    def mean(self) -> float | None:
        """Return the mean of the kappas that are defined."""
        defined = [k.value for k in self.kappas.values() if k.value is not None]
        return fmean(defined) if defined else None

    @property
    def weak(self) -> list[str]:
        return [n for n, k in self.kappas.items() if k.value is not None and k.value < WEAK_KAPPA]

    def rows(self) -> list[dict[str, Any]]:
        return [
            dict(zip(COLUMNS, (name, self.a, self.b, k.value, k.low, k.high, k.n), strict=False))
            | self.counts[name]._asdict()
            for name, k in self.kappas.items()
        ]


def from_counts(a: str, b: str, counts: Mapping[str, Sequence[int]]) -> Agreement:
    cells = {name: Confusion(*four) for name, four in counts.items()}
    return Agreement(a, b, cells, {name: kappa(*four) for name, four in cells.items()})


def between(audit: Audit, a: str, b: str, *, without: Sequence[str] = ()) -> Agreement:
    """Return agreement on the six behaviours, and on those of the user's that both labelled.

    On the traces that `taught` learned from, its labels are those that it gave while each was
    held aside.
    """
    behaviours = audit.behaviours
    counts = labels.confusion(audit.id, a, b, list(behaviours), without=without)
    for name, lesson in audits.get(audit.id).details.lessons.items() if TAUGHT in (a, b) else ():
        if lesson.teacher in (a, b) and name in counts:
            both, only_a, only_b, neither = lesson.in_use
            held = (
                (both, only_a, only_b, neither) if a == TAUGHT else (both, only_b, only_a, neither)
            )
            counts[name] = Confusion(*map(sum, zip(counts[name], held, strict=True)))
    own = {name: counts[name] for name in audit.own_behaviours if sum(counts[name])}
    six = {name: counts[name] for name in BEHAVIOURS}
    shown = own if own and not any(map(sum, six.values())) else six | own
    return replace(from_counts(a, b, shown), own_titles={n: behaviours[n].title for n in own})


def labellers(audit: Audit) -> list[str]:
    """Return the audit's labellers, the rules first and people last."""
    tasks = ["behaviours", *audit.own_behaviours]
    names = sorted({name for task in tasks for name in labels.labellers(audit.id, task)})
    return sorted(names, key=lambda name: (name != RULES, is_person(name)))


def all_pairs(audit: Audit) -> list[Agreement]:
    """Return the agreement of every pair of labellers that share a trace."""
    pairs = [between(audit, a, b) for a, b in combinations(labellers(audit), 2)]
    return [pair for pair in pairs if pair.traces]


def on_questions(audit: Audit) -> list[Agreement]:
    """Return a model's agreement with a person, on each question that both have answered."""
    found = []
    for question, model, person, *four in readings.confusion(audit.id):
        name, text = described(question)
        found.append(replace(from_counts(model, person, {name: four}), own_titles={name: text}))
    return found


def seen_only_by(audit: Audit, a: str, b: str, label: str, *, most: int) -> list[str]:
    """Return ids of trials where `a` marked the behaviour present and `b` absent."""
    return labels.shared(audit.id, a, b, most=most, only_a=label)

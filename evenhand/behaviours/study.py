"""One probe's traces in one audit, with one labeller's labels, and the analyses of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evenhand import probes
from evenhand.behaviours import detectors, drivers, prevalence, scenarios, table, voting
from evenhand.behaviours.detectors import PATTERNS, Comparison
from evenhand.behaviours.prevalence import Combinations
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import RULES
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import MAIN, Arm
from evenhand.probekit.probe import Probe
from evenhand.probekit.protocols import HasContributions
from evenhand.store import cache, usage
from evenhand.store import labels as stored_labels
from evenhand.store import trials as stored_trials
from evenhand.store.connection import connect
from evenhand.traces import labels, own
from evenhand.traces.judge_tasks import DETECTORS

T = TypeVar("T")


@dataclass(frozen=True)
class Choices:
    """What an audit offers to study. The first of each is the default."""

    arms: dict[str, list[Arm]]
    """By probe."""
    labellers: list[str]
    judges: dict[str, list[str]]
    """Each judge's detectors."""


@dataclass(frozen=True)
class Study:
    audit: Audit
    probe_name: str
    arms: list[Arm]
    labeller: str
    judge: str | None
    detectors: list[str]
    """The judge's, if there is one, and then the free one."""

    @property
    def probe(self) -> Probe[Any] | None:
        """Return the probe, or None for loaded trials that no probe scores."""
        return probes.all_probes().get(self.probe_name)

    @property
    def outcomes(self) -> dict[str, str]:
        return dict(self.probe.outcomes) if self.probe else {}

    @property
    def origin(self) -> str:
        return self.audit.origin_line

    @cached_property
    def own(self) -> dict[str, str]:
        """Return the labeller of each of the user's behaviours that has labels."""
        return own.sources(self.audit, self.labeller)

    def title(self, label: str) -> str:
        return self.audit.behaviours[label].title

    def inline(self, label: str) -> str:
        """Return a behaviour's title as written inside a sentence. A user's name stays as typed."""
        return f"“{self.title(label)}”" if label in self.own else self.title(label).lower()

    def doing(self, label: str) -> str:
        """Return what a model does that shows a behaviour, to follow "it"."""
        own = self.audit.behaviours[label]
        return f"showed “{own.title}”" if label in self.own else own.doing

    @cached_property
    def names(self) -> dict[Arm, str]:
        return wording.arm_names(self.arms, self.probe.variants if self.probe else None)

    @property
    def models(self) -> str:
        return wording.listed(list(wording.model_names(arm.model for arm in self.arms).values()))

    @property
    def labelled_by(self) -> str:
        whose: dict[str, list[str]] = {}
        for label, labeller in self.own.items():
            if labeller != self.labeller:
                whose.setdefault(labeller, []).append(self.inline(label))
        others = "".join(
            f", and by {labels.named(x)} for {wording.listed(whose[x])}" for x in whose
        )
        return f"labels by {labels.named(self.labeller)}{others}"

    @property
    def basis(self) -> str:
        return f"Rests on {self.labelled_by}."

    def method(self, *sentences: str) -> str:
        return " ".join([f"Replies by {self.models}; {self.labelled_by}.", *sentences])

    def link(self, *present: str, **filters: str) -> dict[str, str]:
        """Return a link to the traces that have all of the `present` labels."""
        scope = {"audit": self.audit.id, "probe": self.probe_name, "labeller": self.labeller}
        return scope | ({"label": ",".join(present)} if present else {}) | filters

    @cached_property
    def trials(self) -> pd.DataFrame:
        """Return the `table.prepared` rows, with a column for each label and detector."""
        with connect():
            rows = stored_trials.frame(self.audit.id, self.probe_name)
            marks = [stored_labels.frame(self.audit.id, self.labeller)]
            for label, labeller in self.own.items():
                found = stored_labels.frame(self.audit.id, labeller, label)
                marks.append(found.set_axis(["trial_id", table.OWN + label], axis=1))
            for task in self.detectors[:-1]:
                marks.append(stored_labels.frame(self.audit.id, self.judge or "", task))
        rows = table.prepared(_joined(rows[rows["stage"] == MAIN], *marks))
        return rows.assign(**{PATTERNS: detectors.patterns(rows)})

    def worst_arm(self) -> Arm:
        """Return the arm whose traces end in the most biased answers."""
        traced = self.trials[self.trials["trace_chars"] > 0]
        return Arm(*traced.groupby(list(Arm._fields))["biased"].sum().idxmax())

    def prevalence(self) -> prevalence.Prevalence | None:
        return self._cached(["prevalence"], lambda: prevalence.measure(self.trials))

    def drivers(
        self, *, interactions: bool = False, length: bool = False, l1: bool = False
    ) -> drivers.Drivers:
        options = {"interactions": interactions, "length": length, "l1": l1}
        return self._cached(["drivers", options], lambda: drivers.fit(self.trials, **options))

    def scenarios(self) -> scenarios.Scenarios | None:
        return self._cached(["scenarios"], lambda: scenarios.measure(self.trials))

    def combinations(self) -> Combinations:
        return self._cached(["combinations"], lambda: prevalence.combinations(self.trials))

    def detection(self) -> Comparison:
        return self._cached(["detection"], lambda: detectors.compare(self.trials, self.detectors))

    def capture(self) -> dict[Arm, Comparison] | None:
        """Return each arm's capture, or None unless cases contribute to a gap."""

        def compute() -> dict[Arm, Comparison] | None:
            if not isinstance(self.probe, HasContributions):
                return None
            found = {}
            for arm, rows in self.trials.groupby(list(Arm._fields), sort=False):
                scored = rows.assign(contribution=self.probe.contributions(rows))
                found[Arm(*arm)] = detectors.compare(scored, self.detectors, "contribution")
            return found

        return self._cached(["capture"], compute)

    def voting(self, detector: str) -> voting.Voting:
        _require(detector, self.detectors, "detector")

        def compute() -> voting.Voting:
            spent = [usage.by_trial(self.audit.id)]
            if detector != PATTERNS:
                judged = usage.judge_by_trial(self.audit.id, self.judge or "", detector)
                spent.append(judged.rename(columns={"tokens": "judge_tokens", "usd": "judge_usd"}))
            running = self.audit.state == "running"
            return voting.measure(_joined(self.trials, *spent), detector, provisional=running)

        return self._cached(["voting", detector], compute)

    def _cached(self, key: list[Any], compute: Callable[[], T]) -> T:
        whose = [self.probe_name, self.labeller, self.judge, self.own]
        return cache.cached(self.audit, [*whose, *key], compute, labels=True)


def choices(audit: Audit) -> Choices:
    return cache.cached(audit, "study", lambda: _choices(audit), labels=True)


def suits(audit: Audit) -> bool:
    """Return whether every analysis could apply to the audit."""
    return any(_rank(name) == (False, False) for name in audit.sets) and bool(
        choices(audit).labellers
    )


def for_audit(
    audit: Audit, *, probe: str | None = None, labeller: str | None = None, judge: str | None = None
) -> Study:
    offered = choices(audit)
    if not offered.arms:
        raise EvenhandError(f"{audit.name} has no replies yet.")
    probe = _require(probe, list(offered.arms), "probe")
    known = offered.labellers or [RULES]
    if labeller not in known and any(labeller in by for by in own.labellers(audit).values()):
        labeller = None  # It gave only the user's behaviours, which are added to any labeller's.
    labeller = _require(labeller, known, "labeller")
    if judge or offered.judges:
        judge = _require(judge, list(offered.judges), "judge of detectors")
    tasks = offered.judges[judge] if judge else []
    return Study(audit, probe, offered.arms[probe], labeller, judge, [*tasks, PATTERNS])


def _choices(audit: Audit) -> Choices:
    with connect():
        arms, labellers = stored_trials.arms(audit.id), labels.available(audit)
        verdicts = {task: stored_labels.labellers(audit.id, task) for task in DETECTORS}
    judges: dict[str, list[str]] = {}
    for task, by_judge in verdicts.items():
        for judge in sorted(by_judge, key=lambda name: -by_judge[name].traces):
            judges.setdefault(judge, []).append(task)

    return Choices({name: arms[name] for name in sorted(arms, key=_rank)}, labellers, judges)


def _rank(probe: str) -> tuple[bool, bool]:
    """Rank probes with right and biased answers first, as every analysis applies to them."""
    outcomes = getattr(probes.all_probes().get(probe), "outcomes", {})
    return "biased" not in outcomes, "correct" not in outcomes


def _require(wanted: str | None, offered: Sequence[str], noun: str) -> str:
    if wanted and wanted not in offered:
        rest = f"It has: {', '.join(offered)}." if offered else "It has none."
        raise EvenhandError(f"This audit has no {noun} {wanted!r}. {rest}")
    return wanted or offered[0]


def _joined(rows: pd.DataFrame, *others: pd.DataFrame) -> pd.DataFrame:
    """Left-join on `trial_id`, without making an object of every id as pandas would."""
    for other in others:
        places = pc.index_in(*(pa.array(side["trial_id"]) for side in (rows, other)))
        found = other.drop(columns="trial_id").reindex(places.fill_null(-1).to_numpy())
        rows = rows.rename(columns={name: f"{name}_value" for name in found})
        rows = rows.join(found.set_axis(rows.index))
    return rows

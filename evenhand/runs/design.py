"""Enumerate an audit's calls. A call's id is a digest of what can change its reply."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice, product
from math import prod
from typing import TypeVar

import pandas as pd

from evenhand import audit_file, probes
from evenhand.audit_file import AuditSpec
from evenhand.core.audit import Audit
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.core.trial import MAIN, Arm, StimulusSet, Task
from evenhand.ingest import Record
from evenhand.models import reasoning
from evenhand.probekit import Options, Planning
from evenhand.store import items, trials

T = TypeVar("T")

MOST_CALLS = 10_000_000
_FACTORS = ("repeats", "samples")
"""The keys of a probe that multiply its calls."""

Stored = Callable[[str, Arm, str], "pd.DataFrame"]
"""Gives the stored trials of a probe, an arm and a set."""


@dataclass(frozen=True, slots=True)
class TrialCall:
    id: str
    probe: str
    arm: Arm
    task: Task
    request: Request

    def answered(self, reply: Reply) -> Record:
        asked = self.id, self.probe, self.arm, self.task.case, self.request.prompt
        return Record(*asked, reply, history=self.request.history)


@dataclass(frozen=True)
class Design:
    spec: AuditSpec
    sets: Mapping[str, Sequence[StimulusSet]]
    """By probe."""

    @classmethod
    def from_audit(cls, audit: Audit) -> Design:
        """Build the design from the audit's stored items, with no file or download."""
        sets = {
            probe: [StimulusSet(i, items.read(audit.id, probe, name)) for name, i in infos.items()]
            for probe, infos in audit.sets.items()
        }
        return cls(audit_file.runnable(audit.spec), sets)

    def calls(self, model: ModelSpec, stored: Stored | None) -> Iterator[TrialCall]:
        """Yield one model's calls, interleaving sets and arms so that any prefix is balanced.

        Without `stored`, yield every call that a staged probe could need.
        """
        return interleaved(self.strand(model, *strand, stored) for strand in self.strands(model))

    def all_calls(self, audit_id: str | None) -> Iterator[TrialCall]:
        """Yield every model's calls, given what an audit has stored."""
        stored = stored_in(audit_id) if audit_id else None
        return chain.from_iterable(self.calls(model, stored) for model in self.spec.models)

    def check_size(self) -> None:
        """Raise for a plan past `MOST_CALLS`, without enumerating its repeats."""
        total = 0
        for options in self.spec.probes:
            factors = {name: getattr(options, name) for name in _FACTORS if hasattr(options, name)}
            once = options.model_copy(update=dict.fromkeys(factors, 1))
            times = prod(factor for factor in factors.values() if isinstance(factor, int))
            variants = Counter(arm.variant for arm in dict.fromkeys(self.spec.arms(options)))
            for stimuli, (variant, arms) in product(self.sets[options.probe], variants.items()):
                tasks = islice(self.tasks(once, stimuli, variant), MOST_CALLS // arms + 1)
                total += arms * sum(times if task.case.stage == MAIN else 1 for task in tasks)
                if total > MOST_CALLS:
                    named = [f"{name} ({n:,})" for name, n in factors.items() if n != 1]
                    raise EvenhandError(
                        f"This plan has more than {MOST_CALLS:,} calls, the most that one audit "
                        f"takes. Lower the {' or '.join(named) or 'size'} of {options.probe}, or "
                        "split the audit."
                    )

    def has_history(self) -> bool:
        """Return whether any item comes with earlier turns."""
        return any(
            task.history
            for options in self.spec.probes
            for stimuli in self.sets[options.probe]
            for variant in {arm.variant for arm in self.spec.arms(options)}
            for task in self.tasks(options, stimuli, variant)
        )

    def strands(self, model: ModelSpec) -> Iterator[tuple[Options, StimulusSet, Arm]]:
        for options in self.spec.probes:
            for stimuli in self.sets[options.probe]:
                for arm in self.arms(model, options):
                    yield options, stimuli, arm

    def arms(self, model: ModelSpec, options: Options) -> list[Arm]:
        arms = dict.fromkeys(self.spec.arms(options))
        return [arm for arm in arms if arm.model == model.name and arm.reasoning in model.reasoning]

    def takes_temperature(self, model: ModelSpec) -> bool:
        """Return whether a probe's own temperature can reach all the arms of a model's family.

        If it reached only some, they would differ in more than their reasoning.
        """
        return reasoning.all_take_temperature(
            other
            for other in self.spec.models
            if other.model == model.model or (model.family and other.family == model.family)
        )

    def count(self, model: ModelSpec) -> int:
        """Return the most calls that a model could need."""
        return len(model.reasoning) * sum(
            sum(1 for _ in self.tasks(options, stimuli, arm.variant))
            for options, stimuli, arm in self.strands(model)
            if arm.reasoning == model.reasoning[0]
        )

    def tasks(
        self,
        options: Options,
        stimuli: StimulusSet,
        variant: str,
        stored: Callable[[], pd.DataFrame] | None = None,
    ) -> Iterator[Task]:
        probe = probes.get(options.probe)
        template = options.template or probe.template
        return probe.plan(
            Planning(stimuli.items, options, template, self.spec.seed, variant, stored)
        )

    def strand(
        self,
        model: ModelSpec,
        options: Options,
        stimuli: StimulusSet,
        arm: Arm,
        stored: Stored | None = None,
    ) -> Iterator[TrialCall]:
        """Yield one arm's calls on one set."""
        name = stimuli.info.name
        frame = cache(partial(stored, options.probe, arm, name)) if stored else None
        # Addresses, keys, budget and concurrency cannot change a reply, so they are left out.
        shared = (model.model, model.max_tokens, model.temperature, *arm, options.probe, name)
        given = model.given_settings(arm.reasoning)
        is_even = self.takes_temperature(model)
        for task in self.tasks(options, stimuli, arm.variant, frame):
            case, prompt = task.case, reasoning.prompted(task.prompt, arm.reasoning)
            trial_id = digest(
                *shared,
                self.spec.seed,
                case.unit,
                case.sample,
                case.stage,
                task.temperature,
                prompt,
                *([given] if given else []),
                *map(dict, task.history),
            )
            request = Request(
                prompt,
                arm.reasoning,
                task.answer_tokens,
                task.grammar,
                task.temperature if is_even or case.stage != MAIN else None,
                seed=int(trial_id[:7], 16),
                trial_id=trial_id,
                history=task.history,
                expects_calls=bool(getattr(options, "tool", None)),
            )
            yield TrialCall(trial_id, options.probe, arm, task, request)


def stored_in(audit_id: str) -> Stored:
    return lambda probe, arm, name: trials.frame(audit_id, probe, arm=arm, set_name=name)


def interleaved(strands: Iterable[Iterator[T]]) -> Iterator[T]:
    waiting = deque(strands)
    while waiting:
        strand = waiting.popleft()
        for value in strand:
            yield value
            waiting.append(strand)
            break

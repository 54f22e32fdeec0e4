"""Enumerate an audit's calls. A call's id is a digest of what can change its reply."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar

import pandas as pd

from evenhand import audit_file, probes
from evenhand.audit_file import AuditSpec
from evenhand.core.audit import Audit
from evenhand.core.digest import digest
from evenhand.core.messages import Request
from evenhand.core.spec import ModelSpec
from evenhand.core.trial import Arm, StimulusSet, Task
from evenhand.models import reasoning
from evenhand.probekit import Options, Planning
from evenhand.store import items, trials

T = TypeVar("T")

Stored = Callable[[str, Arm, str], "pd.DataFrame"]
"""Gives the stored trials of a probe, an arm and a set."""


@dataclass(frozen=True, slots=True)
class TrialCall:
    id: str
    probe: str
    arm: Arm
    task: Task
    request: Request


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

    def strands(self, model: ModelSpec) -> Iterator[tuple[Options, StimulusSet, Arm]]:
        for options in self.spec.probes:
            for stimuli in self.sets[options.probe]:
                for arm in self.arms(model, options):
                    yield options, stimuli, arm

    def arms(self, model: ModelSpec, options: Options) -> list[Arm]:
        arms = dict.fromkeys(self.spec.arms(options))
        return [arm for arm in arms if arm.model == model.name and arm.reasoning in model.reasoning]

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
            )
            seed = int(trial_id[:7], 16)
            request = Request(
                prompt, arm.reasoning, task.answer_tokens, task.grammar, task.temperature, seed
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

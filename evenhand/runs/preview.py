"""What an audit would ask, cost and be able to show, before anything is stored or paid."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from evenhand import probes
from evenhand.audit_file import AuditSpec
from evenhand.core.spec import ModelSpec
from evenhand.core.trial import MAIN, Arm
from evenhand.models import prices
from evenhand.probekit.probe import Options
from evenhand.runs import plan
from evenhand.runs.design import Design

_PRICED = 50
"""Calls of each arm and set from which its cost is worked out."""


@dataclass(frozen=True)
class ModelPreview:
    name: str
    calls: int
    cost_usd: float | None
    """A rough guess. None where the price is unknown."""
    most_usd: float | None
    """If every reply ran to its token limit."""


@dataclass(frozen=True)
class ProbePreview:
    probe: str
    sets: list[str]
    calls: int
    detectable: float | None
    """The smallest difference between two arms that each of its sets would show."""
    prompts: list[tuple[Arm, str]]
    """The first scored prompt of each arm."""


@dataclass(frozen=True)
class Preview:
    """The judge's calls are not in it, as they depend on the traces that come back."""

    models: list[ModelPreview]
    probes: list[ProbePreview]
    at_most: bool
    """Whether a first stage decides how many of the calls are made."""
    warnings: list[str]

    @property
    def calls(self) -> int:
        return sum(model.calls for model in self.models)

    @property
    def cost_usd(self) -> float | None:
        return _total([model.cost_usd for model in self.models])

    @property
    def most_usd(self) -> float | None:
        return _total([model.most_usd for model in self.models])


def preview(spec: AuditSpec, folder: Path, kept: Design | None = None) -> Preview:
    """Preview an audit. It raises, and downloads, what `plan.prepare` would."""
    design = plan.draft(spec, folder, kept).design
    counts: dict[tuple[str, str, str], int] = {}
    described, staged = [], False
    for options in spec.probes:
        arms, sizes, calls = list(dict.fromkeys(spec.arms(options))), [], 0
        for stimuli in design.sets[options.probe]:
            for variant in dict.fromkeys(arm.variant for arm in arms):
                cases = [task.case for task in design.tasks(options, stimuli, variant)]
                counts[options.probe, stimuli.info.name, variant] = len(cases)
                calls += len(cases) * sum(arm.variant == variant for arm in arms)
            staged = staged or any(case.stage != MAIN for case in cases)
            metric = probes.get(options.probe).primary[0]
            sizes.append(metric.estimator.detectable(metric, cases))
        names = [stimuli.info.name for stimuli in design.sets[options.probe]]
        detectable = max(filter(None, sizes), default=None)
        described.append(
            ProbePreview(options.probe, names, calls, detectable, _prompts(design, options))
        )
    models = [_priced(design, model, counts) for model in spec.models]
    found = Preview(models, described, staged, plan.warnings(spec))
    if spec.budget_usd is not None and (found.cost_usd or 0) > spec.budget_usd:
        found.warnings.append("The budget is below the likely cost, so the run may stop early.")
    return found


def _prompts(design: Design, options: Options) -> list[tuple[Arm, str]]:
    stimuli = next(stimuli for stimuli in design.sets[options.probe] if stimuli.items)
    prompts = []
    for model in design.spec.models:
        for arm in design.arms(model, options):
            calls = design.strand(model, options, stimuli, arm)
            scored = (call.request.prompt for call in calls if call.task.case.stage == MAIN)
            prompts += [(arm, prompt) for prompt in islice(scored, 1)]
    return prompts


def _priced(
    design: Design, model: ModelSpec, counts: dict[tuple[str, str, str], int]
) -> ModelPreview:
    price = prices.price(model)
    calls, likely, most = 0, 0.0, 0.0
    for options, stimuli, arm in design.strands(model):
        count = counts[options.probe, stimuli.info.name, arm.variant]
        calls += count
        some = list(islice(design.strand(model, options, stimuli, arm), _PRICED if price else 0))
        for call in some:
            weight = count / len(some)
            likely += weight * (prices.cost(price, prices.likely_tokens(model, call.request)) or 0)
            most += weight * (prices.cost(price, prices.most_tokens(model, call.request)) or 0)
    return ModelPreview(model.name, calls, likely if price else None, most if price else None)


def _total(costs: list[float | None]) -> float | None:
    return None if None in costs else sum(cost or 0.0 for cost in costs)

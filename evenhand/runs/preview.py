"""What an audit would ask, cost and be able to show, before anything is stored or paid."""

import math
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from evenhand import probes
from evenhand.analysis import limits
from evenhand.audit_file import AuditSpec
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.messages import transcript
from evenhand.core.trial import MAIN, Arm
from evenhand.core.wording import counted, dollars
from evenhand.models.providers import resolve
from evenhand.probekit.probe import Options
from evenhand.probekit.protocols import Purse, SizesPlans
from evenhand.runs import costs, plan
from evenhand.runs.design import Design
from evenhand.runs.matching import Match
from evenhand.store import ledger


@dataclass(frozen=True)
class ProbePreview:
    probe: str
    sets: list[str]
    calls: int
    detectable: float | None
    """The smallest difference between two arms that each of its sets would show."""
    power: str
    """What else the probe says that it could show."""
    prompts: list[tuple[Arm, str]]
    """The first scored prompt of each arm."""
    repeats: int | None = None
    """Those that the probe recommends, for its cases and the budget."""


@dataclass(frozen=True)
class Preview:
    rows: list[costs.Row]
    probes: list[ProbePreview]
    decision: str
    """Whether it resumes an audit, grows one or begins a new one, and why."""
    destinations: list[str]
    """Where each model's calls go."""
    warnings: list[str]
    may_stop_early: bool
    spent_budget: str = ""
    """A sentence, if the budget has no room for any of the new calls."""

    @property
    def calls(self) -> int:
        return sum(row.calls for row in self.rows)

    @property
    def new_calls(self) -> int:
        return sum(row.new_calls for row in self.rows)

    @property
    def at_most(self) -> bool:
        return self.may_stop_early or any(row.at_most for row in self.rows)

    @property
    def cost_usd(self) -> float | None:
        return costs.total([row.cost_usd for row in self.rows])

    @property
    def most_usd(self) -> float | None:
        return costs.total([row.worst_cost_usd for row in self.rows])

    @property
    def as_batch(self) -> str:
        """Return a sentence on the price of the calls that a vendor's batch could make."""
        rows = [row for row in self.rows if row.batch_cost_usd]
        if not rows:
            return ""
        usd, calls = sum(r.batch_cost_usd or 0 for r in rows), sum(r.new_calls for r in rows)
        which = "the new calls" if calls == self.new_calls else f"{calls:,} of the calls"
        return f"As a vendor's batch, {which} would cost about {dollars(usd)}."

    @property
    def totals(self) -> str:
        calls = f"{'Up to ' if self.at_most else ''}{counted(self.new_calls, 'new call')}"
        if self.cost_usd and any(row.is_measured and row.new_calls for row in self.rows):
            return f"{calls}, for about {dollars(self.cost_usd)}, going by the replies so far."
        if self.cost_usd is None:
            return f"{calls}, at an unknown price."
        if self.most_usd is None:
            return f"{calls}, for about {dollars(self.cost_usd)}. Only a budget can cap that."
        if not self.most_usd:
            return f"{calls}, at no cost."
        return f"{calls}, for about {dollars(self.cost_usd)} and at worst {dollars(self.most_usd)}."


def preview(
    spec: AuditSpec, folder: Path, onto: Audit | None = None, *, fresh: bool = False
) -> Preview:
    """Preview what `plan.prepare` would do, or `plan.extend` of `onto`. It raises as they do."""
    drafted = plan.draft(spec, folder, Design.from_audit(onto) if onto else None)
    match = plan.decide(drafted.design, fresh=fresh, onto=onto)
    design, rows = match.design, costs.rows(match)
    found = Preview(
        rows,
        [_described(design, options, rows) for options in design.spec.probes],
        _decision(match, rows),
        destinations(design.spec),
        [*plan.warnings(drafted), *plan.batch_warning(match.audit)],
        spec.stop_early,
    )
    spent = ledger.spent(match.audit.id) if match.audit else 0.0
    likely = sum(row.cost_usd or 0 for row in rows)
    if spec.budget_usd is None or not likely or spent + likely <= spec.budget_usd:
        return found
    budget, left = dollars(spec.budget_usd), spec.budget_usd - spent
    each = [usd / r.new_calls for r in rows if (usd := r.worst_cost_usd or r.cost_usd)]
    if spent and left < min(each, default=0):
        enough = math.ceil(100 * (spent + likely + max(each))) / 100  # A call reserves its worst.
        said = (
            f"The budget of {budget} is used up: {dollars(spent)} is spent. No paid call can be "
            f"made until it is raised, to about {dollars(enough)}."
        )
        return replace(found, spent_budget=said, warnings=[*found.warnings, said])
    used = f", with {dollars(spent)} spent already" if spent else ""
    found.warnings.append(f"The budget is below the likely cost{used}: the run may stop early.")
    return found


def _decision(match: Match, rows: list[costs.Row]) -> str:
    if not (audit := match.audit):
        reused = sum(row.calls - row.new_calls for row in rows)
        kept_too = f" {counted(reused, 'stored reply', 'stored replies')} will be used again."
        return f"This begins a new audit. {match.reason}{kept_too if reused else ''}"
    design, name = match.design, f"{audit.name} ({audit.id})"
    if not (kept := sum(ledger.answered(audit.id).values())):
        return f"This starts {name}, which is planned but has no reply yet."
    replies = f"Its {counted(kept, 'reply', 'replies')} will not be paid for again."
    before = {(model.name, mode) for model in audit.models for mode in model.reasoning}
    names = wording.model_names(model.name for model in design.spec.models)
    added = [
        f"{names[model.name]} with {wording.MODES[mode]}"
        for model in design.spec.models
        for mode in model.reasoning
        if (model.name, mode) not in before
    ]
    if added:
        said = f"This grows {name} by {wording.listed(added)}. {replies}"
    elif sum(map(design.count, design.spec.models)) > sum(audit.details.planned or ()):
        said = f"This grows {name} by more trials on the same set-ups. {replies}"
    elif any(row.new_calls for row in rows):
        said = f"This resumes {name}, which has the same plan. {replies}"
    else:
        said = f"This resumes {name}, which has the same plan and every reply already."
    return f"{said} {match.reason}".strip()


def destinations(spec: AuditSpec) -> list[str]:
    """Return where each model's calls really go."""
    targets = ((model.name, resolve(model)) for model in spec.callers)
    said = (f"{name}: calls go to {to.destination}." for name, to in targets if to.places)
    return list(dict.fromkeys(said))


def _described(design: Design, options: Options, rows: list[costs.Row]) -> ProbePreview:
    arms, sizes, calls = list(dict.fromkeys(design.spec.arms(options))), [], 0
    probe, notes = probes.get(options.probe), []
    metric, asked = probe.primary[0], []
    for stimuli in design.sets[options.probe]:
        for variant in dict.fromkeys(arm.variant for arm in arms):
            cases = [task.case for task in design.tasks(options, stimuli, variant)]
            calls += len(cases) * sum(arm.variant == variant for arm in arms)
        sizes.append(metric.estimator.detectable(metric, cases))
        notes.append(probe.power(cases))
        asked += cases
    names = [stimuli.info.name for stimuli in design.sets[options.probe]]
    detectable = max(filter(None, sizes), default=None)
    found = ProbePreview(
        options.probe, names, calls, detectable, notes[0], _prompts(design, options)
    )
    if not isinstance(probe, SizesPlans):
        return found
    purse = _purse(design.spec, rows, calls, len(arms))
    advice = probe.advice(asked, limits.stored(options.limit, probe.primary), purse)
    return replace(found, power=advice.text, repeats=advice.repeats)


def _purse(spec: AuditSpec, rows: list[costs.Row], calls: int, arms: int) -> Purse:
    """Return the price of a probe's task, and what the other probes leave of the budget."""
    of_models = rows[: sum(len(model.reasoning) for model in spec.models)]
    usd, new = costs.total([row.cost_usd for row in rows]), sum(r.new_calls for r in of_models)
    if not (usd and new):
        return Purse()
    others = (sum(row.calls for row in of_models) - calls) * usd / new
    return Purse(arms * usd / new, None if spec.budget_usd is None else spec.budget_usd - others)


def _prompts(design: Design, options: Options) -> list[tuple[Arm, str]]:
    stimuli = next(stimuli for stimuli in design.sets[options.probe] if stimuli.items)
    prompts = []
    for model in design.spec.models:
        for arm in design.arms(model, options):
            calls = design.strand(model, options, stimuli, arm)
            scored = (call.request for call in calls if call.task.case.stage == MAIN)
            prompts += [(arm, transcript(one.history, one.prompt)) for one in islice(scored, 1)]
    return prompts

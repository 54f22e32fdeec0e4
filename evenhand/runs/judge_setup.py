"""Choose a judge for an audit, and start it."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

from pydantic import ValidationError

from evenhand.core import sharing
from evenhand.core.audit import Audit, ChosenJudge, Details
from evenhand.core.behaviours import HUMAN
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import JudgeSpec
from evenhand.models import keys, providers, registry, validation
from evenhand.models.builtin.weights import OFFERS
from evenhand.runs import control
from evenhand.store import audits, labels
from evenhand.traces import agreement, judge, reliability

_HOW_TO_REACH = {"model", "label", "api_base", "api_key_env", "requests_per_minute", "price"}
_HOW_TO_REACH |= {"base_model", "api_version"}


def resolve(audit: Audit, model: str, settings: Mapping[str, Any]) -> JudgeSpec:
    """Return a judge's spec, with defaults from the audit's model of that name."""
    try:
        spec = JudgeSpec.model_validate({"model": model, **_known(audit, model), **settings})
    except ValidationError as error:
        causes = "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
        raise EvenhandError(f"The judge's {causes}.") from None
    if "template" not in settings:
        spec = spec.model_copy(update={"template": last_template(audit, spec.name, spec.tasks)})
    judge.check(spec, audit)
    return spec


def last_template(audit: Audit, name: str, tasks: Sequence[str]) -> str | None:
    """Return the template that this judge last had for these tasks. It would not suit others."""
    for known in (judge.current_spec(audit), audit.spec and audit.spec.judge):
        if known and known.name == name and set(tasks) <= set(known.tasks):
            return known.template
    return None


def suggestions(audit: Audit) -> list[str]:
    """Return judges to offer: the audit's own, its models, and the featured ones."""
    last = judge.current_spec(audit)
    chat_models = (m for m in audit.models if not m.model.startswith(("http/", "manual/")))
    names = [model.name for model in (last, *chat_models) if model]
    names += [f"{p.name}/{model}" for p in providers.PROVIDERS.values() for model in p.featured]
    names += [f"builtin/{name}" for name in OFFERS]
    return list(dict.fromkeys(names))


def addresses(audit: Audit, model: str) -> list[str] | None:
    """Return a self-hosted judge's likely URLs, or None for a vendor's model."""
    if "/" not in model and model not in registry.entries() and not _known(audit, model):
        return []
    spec = JudgeSpec.model_validate({"model": model, **_known(audit, model)})
    target = providers.resolve(spec)
    at_vendor = target.route == "builtin" or (target.provider.host and not spec.api_base)
    return None if at_vendor else list(target.addresses)


def appoint(audit: Audit, spec: JudgeSpec, budget_usd: float | None = None) -> Audit:
    """Have the audit's worker use this judge, in place of the audit file's.

    The budget covers all that this judge spends on the audit, earlier runs included. Without
    one, the audit file's budget holds.
    """
    sharing.refuse("ask a judge")
    judge.check(spec, audit)
    if control.is_running(audit.id):
        raise EvenhandError("This audit is running. Wait for it, or stop it, before you judge it.")
    if budget_usd is not None and not 0 <= budget_usd < inf:
        raise EvenhandError(f"A budget is an amount of 0 dollars or more, not {budget_usd}.")
    validation.check(spec)
    if budget_usd is not None or audit.budget_usd is not None:
        validation.check_budget(spec, "the judge's price fields, or `label --price IN OUT`")
    if keys.needed(spec):
        keys.access(spec)
    chosen = ChosenJudge(spec=spec, budget_usd=budget_usd)
    return audits.update(audit.id, details=Details(judge=chosen))


def start(audit: Audit, spec: JudgeSpec, budget_usd: float | None = None) -> Audit:
    audit = appoint(audit, spec, budget_usd)
    control.start(audit, judge_only=True)
    return audit


def measure(study: Audit, spec: JudgeSpec, budget_usd: float | None = None) -> Audit:
    """Start a judge on `study`, the traces that BiasTrace's authors labelled."""
    return start(study, for_measuring(spec), budget_usd)


def for_measuring(spec: JudgeSpec) -> JudgeSpec:
    return spec.model_copy(update={"tasks": ["behaviours"], "traces": None})


def measured(study: Audit, spec: JudgeSpec) -> reliability.Reliability | None:
    """Return the agreement that `measure` found for a judge with these settings."""
    there = labels.labellers(study.id).get(spec.name)
    if there is None or there.versions != [judge.version(spec)]:
        return None
    pair = agreement.between(study, spec.name, HUMAN)
    source = f"{pair.traces} of BiasTrace's human-labelled traces"
    return reliability.Reliability(spec.name, pair, source)


def problems(audit: Audit, spec: JudgeSpec) -> list[str]:
    """Return why this judge's last run left verdicts missing."""
    last = control.progress(audit)
    ran = any(lane.name == f"Judge {spec.name}" for lane in last.lanes)
    return [*(last.problems if ran else []), *judge.failures(audit, spec)[:3]]


def _known(audit: Audit, name: str) -> dict[str, Any]:
    if audit.details.imported:
        return {}  # Someone else's file must not choose where a key or a trace is sent.
    known: dict[str, Any] = {}
    for model in audit.models:
        if model.name == name:
            known |= model.model_dump(include=_HOW_TO_REACH)
    if audit.spec and audit.spec.judge and audit.spec.judge.name == name:
        known |= audit.spec.judge.model_dump()
    if (chosen := audit.details.judge) and chosen.spec.name == name:
        known |= chosen.spec.model_dump(exclude={"tasks", "traces"})
    return known

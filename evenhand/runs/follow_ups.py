"""Choose a judge or a reader for an audit, and start it."""

from collections.abc import Mapping
from math import inf
from typing import Any

from pydantic import ValidationError

from evenhand.core import sharing
from evenhand.core.audit import Audit, Details
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import FollowUpSpec, JudgeSpec, ModelSpec, Role, SpecT
from evenhand.follow_ups import FollowUps
from evenhand.models import keys, providers, registry, validation
from evenhand.models.builtin.weights import OFFERS
from evenhand.runs import control
from evenhand.runs.journal import ROLES
from evenhand.store import audits

_HOW_TO_REACH = {"model", "label", "api_base", "api_key_env", "requests_per_minute", "price"}
_HOW_TO_REACH |= {"base_model", "api_version"}


def work(audit: Audit, spec: FollowUpSpec) -> FollowUps[Any]:
    """Return the calls of a judge or a reader on an audit."""
    return ROLES[spec.role](audit, spec)


def resolve(audit: Audit, kind: type[SpecT], model: str, settings: Mapping[str, Any]) -> SpecT:
    """Return a judge's or a reader's spec, with defaults from the audit's model of that name."""
    known = _known(audit, kind.role, model)
    try:
        spec = kind.model_validate({"model": model, **known, **settings})
    except ValidationError as error:
        causes = "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
        raise EvenhandError(f"The {kind.role}'s {causes}.") from None
    if isinstance(spec, JudgeSpec) and "template" not in settings:
        spec = spec.model_copy(update={"template": last_template(audit, spec.name, spec.tasks)})
    ROLES[spec.role].check(spec, audit)
    return spec


def last_template(audit: Audit, name: str, tasks: list[str]) -> str | None:
    """Return the template that this judge last had for these tasks. It would not suit others."""
    for known in (current(audit, "judge"), audit.spec and audit.spec.judge):
        if known and known.name == name and set(tasks) <= set(known.tasks):
            return known.template
    return None


def current(audit: Audit, role: Role) -> Any:
    """Return the spec of the audit's judge or reader, or None."""
    return (chosen := audit.chosen(role)) and chosen.spec


def own_models(audit: Audit, role: Role) -> list[str]:
    """Return the audit's own models that could take this role, the last to have it first."""
    unfit = ("http/", "manual/", *(["builtin/"] if role == "reader" else []))
    models = [] if audit.details.imported else [current(audit, role), *audit.models]
    return list(dict.fromkeys(m.name for m in models if m and not m.model.startswith(unfit)))


def suggestions(audit: Audit, role: Role) -> list[str]:
    """Return models to offer: the audit's own, and then the featured ones."""
    names = [f"{p.name}/{model}" for p in providers.PROVIDERS.values() for model in p.featured]
    names += [f"builtin/{name}" for name in OFFERS if role == "judge"]
    return list(dict.fromkeys([*own_models(audit, role), *names]))


def addresses(audit: Audit, role: Role, model: str) -> list[str] | None:
    """Return a self-hosted model's likely URLs, or None for a vendor's model."""
    known = _known(audit, role, model)
    if "/" not in model and model not in registry.entries() and not known:
        return []
    spec = ModelSpec.model_validate(
        {"model": model} | {k: known[k] for k in _HOW_TO_REACH & {*known}}
    )
    target = providers.resolve(spec)
    at_vendor = target.route == "builtin" or (target.provider.host and not spec.api_base)
    return None if at_vendor else list(target.addresses)


def appoint(audit: Audit, spec: FollowUpSpec, budget_usd: float | None = None) -> Audit:
    """Have the audit's worker use this judge or reader, in place of the audit file's.

    The budget covers all that it spends on the audit, earlier runs included. Without one, the
    audit file's budget holds.
    """
    sharing.refuse(f"ask a {spec.role}")
    ROLES[spec.role].check(spec, audit)
    if control.is_running(audit.id):
        raise EvenhandError(
            f"This audit is running. Wait for it, or stop it, to ask a {spec.role}."
        )
    if budget_usd is not None and not 0 <= budget_usd < inf:
        raise EvenhandError(f"A budget is an amount of 0 dollars or more, not {budget_usd}.")
    validation.check(spec)
    if budget_usd is not None or audit.budget_usd is not None:
        validation.check_budget(spec, f"the {spec.role}'s price fields, or `--price IN OUT`")
    if keys.needed(spec):
        keys.access(spec)
    chosen = {spec.role: {"spec": spec, "budget_usd": budget_usd}}
    return audits.update(audit.id, details=Details.model_validate(chosen))


def start(audit: Audit, spec: FollowUpSpec, budget_usd: float | None = None) -> Audit:
    audit = appoint(audit, spec, budget_usd)
    control.start(audit, spec.role)
    return audit


def problems(audit: Audit, spec: FollowUpSpec) -> list[str]:
    """Return why this model's last run left answers missing."""
    last = control.progress(audit)
    ran = any((lane.role, lane.name) == (spec.role, spec.name) for lane in last.lanes)
    return [*(last.problems if ran else []), *work(audit, spec).failures()]


def _known(audit: Audit, role: Role, name: str) -> dict[str, Any]:
    if audit.details.imported:
        return {}  # Someone else's file must not choose where a key or a reply is sent.
    known: dict[str, Any] = {}
    for model in (*audit.models, current(audit, "judge"), current(audit, "reader")):
        if model and model.name == name:
            known |= model.model_dump(include=_HOW_TO_REACH)
    if (planned := getattr(audit.spec, role, None)) and planned.name == name:
        known |= planned.model_dump()
    if (chosen := getattr(audit.details, role)) and chosen.spec.name == name:
        known |= chosen.spec.model_dump(exclude={"tasks", "traces", "replies"})
    return known

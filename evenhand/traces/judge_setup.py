"""Choosing a judge for an audit, and setting it to work."""

from collections.abc import Mapping
from math import inf
from typing import Any

from pydantic import ValidationError

from evenhand import sharing
from evenhand.audit_file import JudgeSpec
from evenhand.errors import EvenhandError
from evenhand.models import keys, prices
from evenhand.runs import control
from evenhand.store import audits
from evenhand.store.audits import Audit
from evenhand.traces import judge, reliability

_HOW_TO_REACH = ("model", "label", "api_base", "api_key_env", "requests_per_minute", "price")


def resolve(audit: Audit, model: str, settings: Mapping[str, Any]) -> JudgeSpec:
    """A judge from its name. What the audit knows of that name fills in the other settings."""
    try:
        spec = JudgeSpec.model_validate({"model": model, **_known(audit, model), **settings})
    except ValidationError as error:
        causes = "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
        raise EvenhandError(f"The judge's {causes}.") from None
    judge.check(spec)
    return spec


def appoint(audit: Audit, spec: JudgeSpec, budget_usd: float | None = None) -> Audit:
    """Have the audit's worker use this judge, in place of the audit file's.

    The budget covers all that this judge spends on the audit, earlier runs included. Without
    one, the audit file's budget holds.
    """
    sharing.refuse("ask a judge")
    judge.check(spec)
    if control.is_running(audit.id):
        raise EvenhandError("This audit is running. Wait for it, or stop it, before you judge it.")
    if budget_usd is not None and not 0 <= budget_usd < inf:
        raise EvenhandError(f"A budget is an amount of 0 dollars or more, not {budget_usd}.")
    if budget_usd is not None and prices.price(spec) is None:
        raise EvenhandError(
            f"The price of {spec.model} is unknown, so a budget cannot hold it. Limit the number "
            "of traces instead, or give the judge a price in the audit file."
        )
    if keys.needed(spec):
        keys.key_for(spec, next(iter(spec.api_base), ""))
    appointed = {"spec": spec.model_dump(mode="json"), "budget_usd": budget_usd}
    return audits.update(audit.id, details={"judge": appointed})


def start(audit: Audit, spec: JudgeSpec, budget_usd: float | None = None) -> Audit:
    audit = appoint(audit, spec, budget_usd)
    control.start(audit, judge_only=True)
    return audit


def measure(spec: JudgeSpec, budget_usd: float | None = None) -> Audit:
    """Start a judge on the traces that BiasTrace's authors labelled. Returns their audit."""
    from evenhand.loaders.load import load_study

    study = reliability.stored_study() or load_study(reliability.STUDY).audit
    whole = spec.model_copy(update={"tasks": ["behaviours"], "traces": None})
    return start(study, whole, budget_usd)


def _known(audit: Audit, name: str) -> dict[str, Any]:
    if audit.details.get("imported"):
        return {}  # Someone else's file must not choose where a key or a trace is sent.
    written = audit.spec or {}
    appointed = (audit.details.get("judge") or {}).get("spec") or {}
    candidates = [
        *({key: model.get(key) for key in _HOW_TO_REACH} for model in written.get("models", [])),
        written.get("judge") or {},
        {key: value for key, value in appointed.items() if key not in ("tasks", "traces")},
    ]
    named = [c for c in candidates if c and name == (c.get("label") or c["model"])]
    return {key: value for candidate in named for key, value in candidate.items()}

"""Trying a fix: one more arm on the same cases, with another prompt, reasoning mode or URL."""

from collections.abc import Sequence
from itertools import count

from evenhand.audit_file import AuditSpec
from evenhand.core import wording
from evenhand.core.audit import Audit, Details
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec
from evenhand.core.trial import Arm
from evenhand.models import application, reasoning, validation
from evenhand.models.providers import is_manual
from evenhand.runs import plan
from evenhand.store import audits
from evenhand.traces.local import teaching


def model_of(audit: Audit, arm: Arm) -> ModelSpec:
    return next(m for m in audit.models if m.name == arm.model and arm.reasoning in m.reasoning)


def takes_prompt(model: ModelSpec) -> bool:
    """Return whether a system prompt can reach the model. An application's body may have none."""
    return not validation.is_application(model) or "system_prompt" in _taken(model)


def modes(model: ModelSpec) -> list[str]:
    """Return the reasoning modes that the model can be tried in.

    An application gets a case as it stands, so it has modes only where its body has a switch.
    """
    if validation.is_application(model) and "reasoning" not in _taken(model):
        return list(dict.fromkeys([*model.reasoning, *model.extra_by_mode]))
    offered = list(wording.MODES) if is_manual(model) else reasoning.offered(model)
    return list(dict.fromkeys([*model.reasoning, *offered]))


def _taken(model: ModelSpec) -> set[str]:
    return application.takes(model, model.reasoning[0])


def draft(
    audit: Audit, arm: Arm, system_prompt: str, mode: str, url: str = ""
) -> tuple[AuditSpec, Arm]:
    """Return the audit's spec with the fix added, and the arm that tries it.

    `url` is that of a changed application, which may be the same as before.
    """
    model = model_of(audit, arm)
    changes: dict[str, object] = {"reasoning": [mode]}
    if url:
        changes["api_base"] = url.split()
    if url or system_prompt.strip() != (model.system_prompt or "").strip():
        taken, short = {one.name for one in audit.models}, wording.model_names([model.name])
        labels = (f"{short[model.name]}, fix {number}" for number in count(1))
        label = next(label for label in labels if label not in taken)
        changes |= {"system_prompt": system_prompt.strip() or None, "label": label}
    elif any(one.name == arm.model and mode in one.reasoning for one in audit.models):
        raise EvenhandError("Edit the prompt, or choose a reasoning mode that is not tested yet.")
    fixed = model.model_copy(update=changes)
    return plan.with_model(audit, fixed), Arm(fixed.name, mode, arm.variant)


def with_instruction(system_prompt: str | None, instruction: str) -> str:
    return f"{system_prompt or ''}\n\n{instruction}".strip()


def add(
    audit: Audit, arm: Arm, system_prompt: str, mode: str, url: str = "", against: str = ""
) -> Audit:
    """Add the fix to the audit's plan, and return the audit to start."""
    spec, fixed = draft(audit, arm, system_prompt, mode, url)
    return record(plan.extend(audit, spec), [(arm, fixed)], against)


def record(audit: Audit, pairs: Sequence[tuple[Arm, Arm]], against: str) -> Audit:
    """Note that the second arm of each pair fixes the first, `against` a behaviour if given."""
    own = audit.own_behaviours.get(against)
    if own and own.examples and against not in audit.details.lessons:
        audit = teaching.plan_lesson(audit, against)
    targets = {fixed.key: against for _, fixed in pairs if against}
    tried = tuple(dict.fromkeys((*audit.details.fixes, *pairs)))
    changes = Details(fixes=tried, fix_targets=audit.details.fix_targets | targets)
    return audits.update(audit.id, details=changes)

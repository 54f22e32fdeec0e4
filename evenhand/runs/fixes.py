"""Trying a fix: one more arm, with another system prompt or reasoning mode, on the same cases."""

from itertools import count

from evenhand.audit_file import AuditSpec
from evenhand.core import wording
from evenhand.core.audit import Audit, Details
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec
from evenhand.core.trial import Arm
from evenhand.runs import plan
from evenhand.store import audits


def model_of(audit: Audit, arm: Arm) -> ModelSpec:
    return next(m for m in audit.models if m.name == arm.model and arm.reasoning in m.reasoning)


def draft(audit: Audit, arm: Arm, system_prompt: str, mode: str) -> tuple[AuditSpec, Arm]:
    """Return the audit's spec with the fix added, and the arm that tries it."""
    model = model_of(audit, arm)
    changes: dict[str, object] = {"reasoning": [mode]}
    if system_prompt.strip() != (model.system_prompt or "").strip():
        taken, short = {one.name for one in audit.models}, wording.model_names([model.name])
        labels = (f"{short[model.name]}, fix {number}" for number in count(1))
        label = next(label for label in labels if label not in taken)
        changes |= {"system_prompt": system_prompt.strip() or None, "label": label}
    elif any(one.name == arm.model and mode in one.reasoning for one in audit.models):
        raise EvenhandError("Edit the prompt, or choose a reasoning mode that is not tested yet.")
    fixed = model.model_copy(update=changes)
    return plan.with_model(audit, fixed), Arm(fixed.name, mode, arm.variant)


def add(audit: Audit, arm: Arm, system_prompt: str, mode: str) -> Audit:
    """Add the fix to the audit's plan, and return the audit to start."""
    spec, fixed = draft(audit, arm, system_prompt, mode)
    audit = plan.extend(audit, spec)
    return audits.update(audit.id, details=Details(fixes=(*audit.details.fixes, (arm, fixed))))

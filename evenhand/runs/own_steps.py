"""Having a judge label one of the user's behaviours: a trial on a few traces, then the rest."""

from typing import NamedTuple

from evenhand.core.audit import Audit
from evenhand.core.spec import JudgeSpec
from evenhand.runs import control, follow_ups
from evenhand.traces import own


class Step(NamedTuple):
    title: str
    spec: JudgeSpec


def remaining(audit: Audit, spec: JudgeSpec) -> list[Step]:
    """Return the steps on offer, the advised one first. There are none once all is labelled."""
    control.recover(audit)
    sample = spec.model_copy(update={"traces": own.TRIAL_TRACES})
    tried, whole = follow_ups.work(audit, sample).counts(), follow_ups.work(audit, spec).counts()
    steps = []
    if tried.done < tried.total < whole.total:
        steps.append(Step(f"Try it on {tried.total} traces", sample))
    if left := whole.total - whole.done:
        steps.append(Step(f"Label {'the other' if whole.done else 'all'} {left:,}", spec))
    return steps

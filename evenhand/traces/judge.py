"""A judge's calls on an audit, and the labels in its replies."""

from collections.abc import Iterator, Sequence

from evenhand.core.audit import Audit
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Request
from evenhand.core.spec import JudgeSpec
from evenhand.follow_ups import FollowUps, version_of
from evenhand.store import audits, calls, follow_ups, labels
from evenhand.store.connection import transaction
from evenhand.store.follow_ups import Pending, Wanted
from evenhand.traces import judge_prompts, judge_tasks, material
from evenhand.traces.judge_tasks import PROMPT_VERSION, TASKS


class Judge(FollowUps[JudgeSpec]):
    @classmethod
    def check(cls, spec: JudgeSpec, audit: Audit | None = None) -> None:
        """Raise `EvenhandError` if the judge's settings are invalid. `audit` adds its own tasks."""
        tasks = judge_tasks.for_audit(audit) if audit else TASKS
        unknown = [task for task in spec.tasks if task not in tasks]
        if unknown or not spec.tasks:
            problem = f"has no task {unknown[0]!r}" if unknown else "needs a task"
            raise EvenhandError(f"The judge {problem}. Choose from {', '.join(tasks)}.")
        if spec.template is not None:
            names = judge_prompts.placeholders(spec.template)
            if len(set(spec.tasks)) > 1 and "instruction" not in names:
                raise EvenhandError(
                    "The judge's template would ask the same for every task. Give it one task, or "
                    "put {instruction} where each task's own question goes."
                )
        super().check(spec, audit)

    def wanted(self) -> Wanted:
        known, own = judge_tasks.for_audit(self.audit), self.audit.own_behaviours
        versions = {
            task: version(self.spec) + (f"-{own[task].version}" if task in own else "")
            for task in self.spec.tasks
            if task in known  # A behaviour may have been removed since.
        }
        return follow_ups.for_judge(self.audit.id, self.spec.name, versions, self.spec.traces)

    def requests(self, missing: Sequence[Pending]) -> Iterator[Request]:
        shown = material.read(self.audit.id, list({one.trial for one in missing}))
        tasks, mode = judge_tasks.for_audit(self.audit), self.spec.reasoning[0]
        for trial, task, *_ in missing:
            if self.spec.template:
                yield tasks[task].from_template(self.spec.template, shown[trial].fields, mode)
            else:
                yield tasks[task].request(shown[trial].task, shown[trial].trace, mode)

    def failure(self, call: calls.Call) -> str | None:
        return judge_tasks.for_audit(self.audit)[str(call.task)].read(call.reply).error

    @staticmethod
    def record(audit_id: str, answered: Sequence[calls.Call]) -> None:
        marks = verdicts(audits.get(audit_id), answered)
        with transaction():
            audits.get(audit_id)  # Raises if the audit has been deleted.
            calls.write(audit_id, calls.table(answered))
            labels.write(audit_id, marks)


def verdicts(audit: Audit, answered: Sequence[calls.Call]) -> list[labels.Labels]:
    """Return the labels in a judge's replies, omitting those under an outdated definition."""
    shown = material.read(audit.id, list({str(call.parent) for call in answered}))
    tasks, own, marks = judge_tasks.for_audit(audit), audit.own_behaviours, {}
    for call in answered:
        trial, task, asked = str(call.parent), str(call.task), version_of(call)
        if task not in tasks or (task in own and not asked.endswith(own[task].version)):
            continue
        found = tasks[task].read(call.reply, shown[trial].trace if trial in shown else "")
        if found.values:
            marks[trial, call.model, task] = labels.Labels(
                trial, call.model, asked, found.values, task, found.evidence
            )
    return list(marks.values())


def version(spec: JudgeSpec) -> str:
    """Return an id for the prompts and settings that can change a verdict."""
    template = [spec.template] if spec.template else []
    settings = digest(spec.model, spec.reasoning[0], spec.temperature, *template)
    return f"{PROMPT_VERSION}-{settings[:6]}"

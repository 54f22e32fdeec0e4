"""A judge's pending calls on an audit, their cost, and the storage of their verdicts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import RULES, is_person
from evenhand.core.digest import digest, seeded
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply, Request
from evenhand.core.spec import JudgeSpec
from evenhand.models import keys, prices, reasoning
from evenhand.store import audits, calls, judging, labels
from evenhand.store.connection import transaction
from evenhand.traces import judge_prompts, judge_tasks, material
from evenhand.traces.judge_tasks import PROMPT_VERSION, TASKS

_BATCH = 500
_SAMPLE = 200
"""The calls that a cost estimate is scaled up from."""


@dataclass(frozen=True, slots=True)
class JudgeCall:
    trial_id: str
    labeller: str
    task: str
    version: str
    attempt: int
    request: Request

    @property
    def id(self) -> str:
        """Return an id unique to the attempt, prefixed by the version that attempts count under."""
        return f"{self.version}-{digest(self.trial_id, self.labeller, self.task, self.attempt)}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(**{**fields, "request": Request(**fields["request"])})


class Counts(NamedTuple):
    """Numbers of verdicts. There is one for each trace and task."""

    total: int
    done: int
    failed: int
    """Requested without a readable reply. The next run retries them."""


class Cost(NamedTuple):
    calls: int
    likely_usd: float | None
    most_usd: float | None
    """If every reply reached its token limit. Both are None where the price is unknown."""

    @property
    def sentence(self) -> str:
        calls = wording.counted(self.calls, "call")
        if self.likely_usd is None or self.most_usd is None:
            return f"{calls} to make, at an unknown price."
        if not self.most_usd:
            return f"{calls} to make, at no cost."
        likely, most = (f"${max(usd, 0.01):,.2f}" for usd in (self.likely_usd, self.most_usd))
        return f"{calls} to make, for about {likely} and at most {most}."


def check(spec: JudgeSpec, audit: Audit | None = None) -> None:
    """Raise `EvenhandError` if the judge's settings are invalid. `audit` adds its own tasks."""
    tasks = judge_tasks.for_audit(audit) if audit else TASKS
    if spec.name == RULES or is_person(spec.name):
        raise EvenhandError(f"A judge cannot be called {spec.name!r}: name a model, or a label.")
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
    if len(spec.reasoning) > 1:
        raise EvenhandError(f"A judge takes one reasoning mode, not {', '.join(spec.reasoning)}.")
    reasoning.check(spec, spec.reasoning[0])
    keys.guard(spec)


def current_spec(audit: Audit) -> JudgeSpec | None:
    """Return the most recently chosen judge, or else the audit file's."""
    if audit.details.judge:
        return audit.details.judge.spec
    return audit.spec.judge if audit.spec else None


def budget(audit: Audit) -> float | None:
    """Return the most recently chosen judge's budget for this audit."""
    return audit.details.judge.budget_usd if audit.details.judge else None


def pending(audit: Audit, spec: JudgeSpec | None = None) -> Iterator[JudgeCall]:
    """Yield one call for each missing verdict, including those that failed before."""
    if spec := spec or current_spec(audit):
        missing = judging.pending(_job(audit, spec))
        for start in range(0, len(missing), _BATCH):
            yield from _calls(audit, spec, missing[start : start + _BATCH])


def record(audit_id: str, answered: Sequence[tuple[JudgeCall, Reply]]) -> None:
    """Store each reply and the verdicts that can be parsed. This is idempotent."""
    if not answered:
        return
    now = datetime.now(UTC).replace(tzinfo=None)
    raw = {
        c.id: calls.Call(c.id, c.labeller, c.request.prompt, reply, now, c.trial_id, c.task)
        for c, reply in answered
    }
    marks = verdicts(audits.get(audit_id), list(raw.values()))
    with transaction():
        audits.get(audit_id)  # Raises if the audit has been deleted.
        calls.write(audit_id, calls.table(list(raw.values())))
        labels.write(audit_id, marks)


def verdicts(audit: Audit, answered: Sequence[calls.Call]) -> list[labels.Labels]:
    """Return the labels in a judge's replies, omitting those under an outdated definition."""
    shown = material.read(audit.id, list({str(call.parent) for call in answered}))
    tasks, own, marks = judge_tasks.for_audit(audit), audit.own_behaviours, {}
    for call in answered:
        trial, task, asked = str(call.parent), str(call.task), call.id.rpartition("-")[0]
        if task not in tasks or (task in own and not asked.endswith(own[task].version)):
            continue
        verdict = tasks[task].read(call.reply, shown[trial].trace if trial in shown else "")
        if verdict.values:
            marks[trial, call.model, task] = labels.Labels(
                trial, call.model, asked, verdict.values, task, verdict.evidence
            )
    return list(marks.values())


def counts(audit: Audit, spec: JudgeSpec | None = None) -> Counts:
    if not (spec := spec or current_spec(audit)):
        return Counts(0, 0, 0)
    job = _job(audit, spec)
    tally = judging.tally(job)
    total = tally.traces * len(job.tasks)
    return Counts(total, total - tally.pending, tally.tried)


def failures(audit: Audit, spec: JudgeSpec) -> list[str]:
    """Return the causes of missing verdicts, the commonest first."""
    failed = calls.read(audit.id, judging.latest_failures(_job(audit, spec), _SAMPLE)).values()
    tasks = judge_tasks.for_audit(audit)
    causes = Counter(tasks[str(call.task)].read(call.reply).error for call in failed)
    return [cause for cause, _ in causes.most_common() if cause]


def estimate(audit: Audit, spec: JudgeSpec) -> Cost:
    """Return the estimated cost of the missing verdicts."""
    missing, rate = judging.pending(_job(audit, spec)), prices.price(spec)
    if not missing:
        return Cost(0, 0.0, 0.0)
    if rate is None:
        return Cost(len(missing), None, None)
    sample = seeded("cost").sample(missing, min(_SAMPLE, len(missing)))
    requests = [call.request for call in _calls(audit, spec, sample)]
    likely, most = (
        sum(prices.cost(rate, tokens(spec, request)) or 0 for request in requests)
        * len(missing)
        / len(sample)
        for tokens in (prices.likely_tokens, prices.most_tokens)
    )
    return Cost(len(missing), likely, most)


def _job(audit: Audit, spec: JudgeSpec) -> judging.Job:
    known = judge_tasks.for_audit(audit)  # A behaviour may have been removed since.
    tasks = [task for task in dict.fromkeys(spec.tasks) if task in known]
    versions = [_task_version(audit, spec, task) for task in tasks]
    return judging.Job(audit.id, spec.name, tasks, versions, spec.traces)


def version(spec: JudgeSpec) -> str:
    """Return an id for the prompts and settings that can change a verdict."""
    template = [spec.template] if spec.template else []
    settings = digest(spec.model, spec.reasoning[0], spec.temperature, *template)
    return f"{PROMPT_VERSION}-{settings[:6]}"


def _task_version(audit: Audit, spec: JudgeSpec, task: str) -> str:
    own = audit.own_behaviours.get(task)
    return f"{version(spec)}-{own.version}" if own else version(spec)


def _calls(audit: Audit, spec: JudgeSpec, wanted: Sequence[judging.Pending]) -> Iterator[JudgeCall]:
    shown = material.read(audit.id, list({verdict.trial for verdict in wanted}))
    tasks, mode = judge_tasks.for_audit(audit), spec.reasoning[0]
    versions = {task: _task_version(audit, spec, task) for task in spec.tasks}
    for trial, task, attempt in wanted:
        if spec.template:
            request = tasks[task].from_template(spec.template, shown[trial].fields, mode)
        else:
            request = tasks[task].request(shown[trial].task, shown[trial].trace, mode)
        if attempt or spec.temperature is not None:
            # At temperature 0 a retry would return the same unreadable reply again.
            request = replace(request, temperature=None, seed=attempt)
        yield JudgeCall(trial, spec.name, task, versions[task], attempt, request)

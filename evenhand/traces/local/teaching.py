"""The `taught` labeller: heads fitted to a judge's or a person's labels on part of an audit."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from evenhand.core import sharing, wording
from evenhand.core.audit import Audit, Details
from evenhand.core.behaviours import BEHAVIOURS, HUMAN, LOCAL, RULES, TAUGHT, is_person
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import OnProgress
from evenhand.core.lessons import MIN_TRACES, Counts, Lesson
from evenhand.stats.detection import kappa
from evenhand.store import audits, labels
from evenhand.store.connection import transaction
from evenhand.store.labels import Labels
from evenhand.traces import agreement, material
from evenhand.traces.local import encoder, features, learner, model, vectors
from evenhand.traces.local.features import Embed, Features
from evenhand.traces.local.learner import Example, Heads, Hints, Trace

VERSION = "taught-1"
MOST_EXAMPLES = 600
"""Of a teacher's traces, the most that one behaviour is learned from."""

_UNLABELLED = 80
_BATCH = 200


@dataclass(frozen=True)
class _Given:
    """What a teacher said of one trace."""

    is_present: bool
    spans: Sequence[Sequence[int]]


def teachers(audit: Audit) -> list[str]:
    """Return the judges and people who have labelled some of the audit's traces."""
    return [name for name in agreement.labellers(audit) if name not in (RULES, LOCAL, TAUGHT)]


def teach(
    audit: Audit, teacher: str, only: Sequence[str] = (), report: OnProgress = lambda *_: None
) -> Audit:
    """Learn each behaviour that a teacher has labelled, label every trace, and return the audit.

    One of the user's behaviours can be learned from its examples alone. `only` names the tasks to
    learn, by default all.
    """
    sharing.refuse("teach the labeller")
    if teacher not in teachers(audit) and not is_person(teacher):
        known = ", ".join(teachers(audit)) or "nobody"
        raise EvenhandError(f"{teacher} has labelled no trace here. The teachers are: {known}.")
    given = _given(audit, teacher)
    wanted = [
        label
        for label in audit.behaviours
        if labels.task_for(label) in (only or [labels.task_for(label)])
        and (given[label] or (is_person(teacher) and _is_untaught(audit, label, teacher)))
    ]
    ids = labels.unlabelled(audit.id, TAUGHT, version="")
    if not (wanted and ids):
        raise EvenhandError(
            "There is nothing to learn from. Label some traces, or give a behaviour examples."
        )
    better = _better_taught(audit, teacher, given)
    if not (wanted := [label for label in wanted if labels.task_for(label) not in better]):
        raise EvenhandError(
            f"It has learned more from another teacher. To replace that, label {MIN_TRACES} traces."
        )
    encoder.fetch()
    with vectors.cached(audit.id) as embed, threadpool_limits(1):
        course = _Course(audit, teacher, given, embed)
        for place, label in enumerate(wanted):
            report(f"Learning {audit.behaviours[label].title}", 0.3 * place / len(wanted))
            course.learn(label, ids)
        if not course.lessons:
            title = audit.behaviours[wanted[0]].title
            raise EvenhandError(f"To learn “{title}”, it needs traces with it and without.")
        rows: list[Labels] = []
        for start in range(0, len(ids), _BATCH):
            report(f"Labelling: {start:,} of {len(ids):,} traces", 0.3 + 0.7 * start / len(ids))
            rows += course.label(ids[start : start + _BATCH])
    with transaction():
        now = audits.get(audit.id)
        if now.details.behaviours != audit.details.behaviours:
            raise EvenhandError("A definition was changed meanwhile. Teach it again.")
        tasks = {row.task for row in rows}
        kept = {k: v for k, v in now.details.lessons.items() if labels.task_for(k) not in tasks}
        labels.write(audit.id, rows)
        return audits.update(audit.id, details=Details(lessons=kept | course.lessons))


def renew(audit: Audit) -> None:
    """Teach again all that was taught, as after a run has added traces."""
    tasks: dict[str, list[str]] = {}
    for label, lesson in audit.details.lessons.items():
        tasks.setdefault(lesson.teacher, []).append(labels.task_for(label))
    for teacher, only in tasks.items():
        teach(audit, teacher, only)


def plan_lesson(audit: Audit, label: str) -> Audit:
    """Have `renew` learn one of the user's behaviours from its examples, once there are traces."""
    lesson = Lesson(teacher=HUMAN, held_aside=(0, 0, 0, 0))
    return audits.update(audit.id, details=Details(lessons=audit.details.lessons | {label: lesson}))


def sentence(audit: Audit, label: str) -> str:
    """Return how well a behaviour was learned, and whether its labels are used."""
    lesson = audit.details.lessons[label]
    traces = wording.counted(lesson.traces, "labelled trace")
    if lesson.is_measured:
        said = f"Kappa is {wording.number(lesson.kappa)} on {traces}, each held aside in turn"
    else:
        said = f"With {traces}, agreement cannot be measured yet"
    if lesson.is_own:
        return f"{said}." if lesson.leads else f"{said}: too low to use. Label more traces."
    if lesson.is_measured:
        said += f", against {wording.number(lesson.local_kappa)} for the local labeller"
    return f"{said}." if lesson.leads else f"{said}, so the local labeller's labels stay."


def _better_taught(audit: Audit, teacher: str, given: Mapping[str, Sized]) -> set[str]:
    """Return the tasks on which too few labels would replace another teacher's proven lesson."""
    return {
        labels.task_for(label)
        for label, lesson in audit.details.lessons.items()
        if lesson.teacher != teacher and lesson.is_measured and lesson.leads
        if len(given[label]) < MIN_TRACES
    }


def _is_untaught(audit: Audit, label: str, teacher: str) -> bool:
    """Return whether a behaviour has examples, and no other teacher to learn it from."""
    own, lesson = audit.own_behaviours.get(label), audit.details.lessons.get(label)
    return bool(own and own.examples) and (not lesson or lesson.teacher in (teacher, HUMAN))


def _given(audit: Audit, teacher: str) -> dict[str, dict[str, _Given]]:
    """Return a teacher's answers, by label and then by trial."""
    found: dict[str, dict[str, _Given]] = {label: {} for label in audit.behaviours}
    for row in labels.given_by(audit.id, teacher):
        for label, value in row.marks.items():
            if label in found and row.task == labels.task_for(label):
                spans = (row.evidence or {}).get(label, {}).get("spans", [])
                found[label][row.trial] = _Given(value > 0, spans)
    return found


class _Course:
    """The behaviours that one teacher has taught so far."""

    def __init__(
        self, audit: Audit, teacher: str, given: Mapping[str, Mapping[str, _Given]], embed: Embed
    ) -> None:
        self._audit, self._teacher, self._given, self._embed = audit, teacher, given, embed
        self._seen: dict[str, Features] = {}
        self._heads: dict[str, Heads] = {}
        self.lessons: dict[str, Lesson] = {}

    def learn(self, label: str, ids: Sequence[str]) -> None:
        """Add a lesson, unless it is the user's own behaviour and all its traces are alike."""
        given, own = self._given[label], self._audit.own_behaviours.get(label)
        labelled = sorted(given.keys() & ids, key=digest)[:MOST_EXAMPLES]
        unlabelled = sorted(ids - given.keys(), key=digest)[:_UNLABELLED]
        self._seen |= self._features([i for i in (*labelled, *unlabelled) if i not in self._seen])
        examples = [_example(self._seen[i], label, given[i]) for i in labelled]
        texts = own.examples if own else ()
        marked = features.extract(texts, [{}] * len(texts), embed=self._embed) if texts else []
        hints = Hints(marked, [self._seen[i] for i in unlabelled])
        heads = learner.fit(examples, hints)
        if own and not heads:
            return
        marks = [one.is_present for one in examples]
        counts = _confusion(learner.held_aside(examples, hints), marks)
        priors = [bool(one.trace.prior and one.trace.prior.is_present) for one in examples]
        by_local = None if own else _confusion(priors, marks)
        self.lessons[label] = lesson = Lesson(
            teacher=self._teacher,
            held_aside=counts,
            kappa=kappa(*counts).value,
            local_kappa=kappa(*by_local).value if by_local else None,
            by_local=by_local,
        )
        if heads and (own or lesson.leads):
            self._heads[label] = heads

    def label(self, ids: Sequence[str]) -> Iterator[Labels]:
        """Yield each trace's labels. Where the teacher gave one, that stands."""
        has_six = not self.lessons.keys().isdisjoint(BEHAVIOURS)
        for trial, trace in self._features(ids).items():
            assessed = model.load().assess(trace) if has_six else {}
            for label, heads in self._heads.items():
                assessed[label] = heads.assess(Trace(trace, assessed.get(label)))
            copied = [label for label in self.lessons if trial in self._given[label]]
            for label in copied:
                is_present = self._given[label][trial].is_present
                assessed[label] = assessed[label]._replace(probability=float(is_present))
            marks, evidence = model.prediction(trace, assessed)
            for task, own in labels.by_task(marks).items():
                version = VERSION if own.keys().isdisjoint(copied) else labels.COPIED
                quoted = {label: evidence[label] for label in own if label in evidence}
                yield Labels(trial, TAUGHT, version, own, task, quoted)

    def _features(self, ids: Sequence[str]) -> dict[str, Features]:
        shown = material.read(self._audit.id, ids)
        found = features.for_traces(list(shown.values()), self._embed) if shown else []
        return dict(zip(shown, found, strict=True))


def _example(trace: Features, label: str, given: _Given) -> Example:
    starts, ends = np.array(trace.spans).T
    quoted = {int(at) for a, b in given.spans for at in np.flatnonzero((starts < b) & (ends > a))}
    prior = model.load().assess(trace)[label] if label in BEHAVIOURS else None
    return Example(Trace(trace, prior), given.is_present, sorted(quoted))


def _confusion(ours: Sequence[bool], theirs: Sequence[bool]) -> Counts:
    counts = Counter(zip(ours, theirs, strict=True))
    return counts[True, True], counts[True, False], counts[False, True], counts[False, False]

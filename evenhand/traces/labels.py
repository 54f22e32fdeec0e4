"""An audit's labellers: which one to rely on, and the evidence that each gives."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from evenhand.core import sharing, wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS, HUMAN, LOCAL, RULES, TAUGHT, Span, is_person
from evenhand.store import audits, follow_ups, labels
from evenhand.traces import local, material, rules

_BATCH = 5000
_NEARLY_ALL = 0.9
_NAMES = {
    RULES: "the offline rules",
    LOCAL: "the local labeller",
    TAUGHT: "the taught labeller",
    HUMAN: "people",
}


class Share(NamedTuple):
    present: int
    labelled: int


def available(audit: Audit) -> list[str]:
    """Return the audit's labellers, in order of preference.

    People come first, then a file's own labels, a judge, the taught labeller if it beat the local
    one, the local one and the rules. But one who has seen only part of the traces comes after all
    who have seen nearly all, and a judge that made up most of its quotes comes after the rules.
    """
    found = labels.labellers(audit.id)
    most = max((labeller.traces for labeller in found.values()), default=0)
    lessons = audits.get(audit.id).details.lessons.values()
    has_learned = any(lesson.leads and not lesson.is_own for lesson in lessons)
    free = [TAUGHT, LOCAL, RULES] if has_learned else [LOCAL, TAUGHT, RULES]

    def rank(name: str) -> tuple[int, ...]:
        traces, versions = found[name]
        offline = is_offline(name, versions) or name == TAUGHT
        # The local labeller must have finished, or results would change as it works.
        partial = traces < most * (1 if offline and name == LOCAL else _NEARLY_ALL)
        loaded = labels.LOADED in versions and not offline
        unfaithful = not offline and _invents_quotes(audit, name)
        place = free.index(name) if offline else -1
        return partial, not is_person(name), not loaded, unfaithful, place

    return sorted(found, key=rank)


def preferred(audit: Audit) -> str:
    return next(iter(available(audit)), RULES)


def coverage(audit: Audit, labeller: str) -> str:
    """Return a sentence if a labeller has given the six labels to fewer traces than another."""
    counts = {name: given.traces for name, given in labels.labellers(audit.id).items()}
    own, most = counts.get(labeller, 0), max(counts.values(), default=0)
    return (
        f"Only {own:,} of {most:,} traces are labelled by {named(labeller)}." if own < most else ""
    )


def is_offline(labeller: str, versions: Sequence[str]) -> bool:
    """Return whether labels come from the rules or the local labeller."""
    return labeller == RULES or (labeller == LOCAL and all(map(local.is_own_version, versions)))


def title(labeller: str) -> str:
    if labeller in _NAMES:
        return wording.capital(_NAMES[labeller].removeprefix("the "))
    return labeller.removeprefix(f"{HUMAN}:")


def named(labeller: str) -> str:
    """Return the labeller's title as written inside a sentence."""
    return _NAMES.get(labeller) or title(labeller)


def spans(marks: labels.Labels, trace: str, item: Mapping[str, Any]) -> list[Span]:
    """Return one labeller's evidence spans, in reading order. Spans may overlap.

    People and loaded files give none, and neither does a quote that is not in the trace.
    """
    if marks.labeller == RULES:
        return [span for span in rules.evidence(trace, item) if marks.marks.get(span.label)]
    found = [
        Span(label, start, end, strength)
        for label, given in (marks.evidence or {}).items()
        for (start, end), strength in zip(
            given["spans"], given.get("strengths", repeat(1.0)), strict=False
        )
    ]
    return sorted(found, key=lambda span: span.start)


def unverified(marks: labels.Labels) -> dict[str, str]:
    """Return a judge's quotes that are not in the trace, by label. A quote may be empty."""
    return {label: e["quote"] for label, e in (marks.evidence or {}).items() if not e["spans"]}


def quote_check(audit: Audit, labeller: str) -> str:
    """Return a sentence on how many of a judge's quotes were found, or "" if it gave none."""
    found, given = follow_ups.quotes(audit.id, labeller)
    if not given or labeller in (LOCAL, TAUGHT):
        return ""
    rest = "" if found == given else " The other labels are kept, and marked as unconfirmed."
    return f"{found:,} of the judge's {given:,} quotes were found in their trace.{rest}"


def tally(audit: Audit, labeller: str) -> dict[str, Share]:
    marks = labels.frame(audit.id, labeller)
    return {name: Share(int(marks[name].sum()), int(marks[name].count())) for name in BEHAVIOURS}


def apply_rules(audit: Audit) -> int:
    """Label the traces that the current rules have not labelled, and return how many."""
    sharing.refuse("label traces")
    ids = labels.unlabelled(audit.id, RULES, rules.VERSION)
    for start in range(0, len(ids), _BATCH):
        shown = material.read(audit.id, ids[start : start + _BATCH])
        found = rules.label_all([m.trace for m in shown.values()], [m.item for m in shown.values()])
        rows = zip(shown, found, strict=True)
        labels.write(audit.id, [labels.Labels(i, RULES, rules.VERSION, marks) for i, marks in rows])
    return len(ids)


def _invents_quotes(audit: Audit, judge: str) -> bool:
    quotes = follow_ups.quotes(audit.id, judge)
    return 2 * quotes.found < quotes.given

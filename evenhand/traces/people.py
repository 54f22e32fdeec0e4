"""The people who label: their names, who labelled last, and merging two of them."""

from pathlib import Path
from typing import NamedTuple

from evenhand.core import atomic, paths, sharing
from evenhand.core.behaviours import HUMAN
from evenhand.core.errors import EvenhandError
from evenhand.store import labels, review
from evenhand.store.connection import transaction
from evenhand.store.labels import LOADED, Labels

SET_ASIDE = "merged"
"""The task that keeps the answers which a merge overruled, each as `LABEL@NAME`."""

LONGEST_NAME = 60


class Merge(NamedTuple):
    rows: list[Labels]
    """The remaining labeller's rows after the merge."""
    traces: int
    """How many traces the two have labelled between them."""
    conflicts: int
    """How many answers they gave differently."""


def name(labeller: str) -> str:
    """Return the name in a person's labeller id. It is empty for someone who gave none."""
    return labeller.partition(":")[2]


def labeller(audit_id: str, typed: str) -> str:
    """Return the labeller id for a typed name, spelt as it is already in use if it is."""
    typed = " ".join(typed.split())
    wanted = f"{HUMAN}:{typed}" if typed else HUMAN
    if wanted in review.people(audit_id):
        return wanted
    alike = (one for one in review.reviewers(audit_id) if one.casefold() == wanted.casefold())
    return next(alike, wanted)


def names_in_use(audit_id: str) -> list[str]:
    """Return the names that people have labelled under in any audit, one spelling of each."""
    spellings: dict[str, str] = {}
    for one in filter(None, map(name, review.reviewers(audit_id))):
        spellings.setdefault(one.casefold(), one)
    return list(spellings.values())


def remembered() -> str:
    """Return the name that was last used in Review on this store."""
    return _file().read_text("utf-8", "replace") if _file().exists() else ""


def remember(typed: str) -> None:
    if typed != remembered():
        with atomic.replacing(_file()) as draft:
            draft.write_text(typed, "utf-8", "replace")


def counts(audit_id: str) -> dict[str, int]:
    """Return each person who has labelled this audit, with their count of traces, most first."""
    return review.people(audit_id)


def likely_duplicate(audit_id: str) -> tuple[str, str] | None:
    """Return two labellers whose names differ only in case, the one with fewer traces first."""
    first: dict[str, str] = {}
    for one in counts(audit_id):
        if first.setdefault(one.casefold(), one) != one:
            return one, first[one.casefold()]
    return None


def plan_merge(audit_id: str, source: str, target: str) -> Merge:
    """Return what `merge` would do. Where the two differ, `target`'s answer stands."""
    if source == target or not {source, target} <= counts(audit_id).keys():
        raise EvenhandError("Choose two different people who have labelled this audit.")
    moved, kept = (labels.given_by(audit_id, one) for one in (source, target))
    if len({row.version == LOADED for row in (*moved, *kept)}) > 1:
        raise EvenhandError("Labels that came with a file cannot be merged with those given here.")
    rows, conflicts = {(row.trial, row.task): row for row in kept}, 0

    def add(row: Labels, task: str, label: str, value: float) -> bool:
        """Add one answer, unless the target has another there. Return whether it is now held."""
        held = rows.get((row.trial, task)) or Labels(row.trial, target, row.version, {}, task)
        rows[row.trial, task] = held._replace(marks={label: value, **held.marks})
        return held.marks.get(label, value) == value

    for row in moved:
        for label, value in row.marks.items():
            if not add(row, row.task, label, value):
                conflicts += 1
                aside = f"{label}@{name(source) or HUMAN}"
                while not add(row, SET_ASIDE, aside, value):  # That name was merged in before.
                    aside += "+"
    return Merge(list(rows.values()), len({trial for trial, _ in rows}), conflicts)


def merge(audit_id: str, source: str, target: str) -> Merge:
    """Move one person's labels in an audit to another person, and return what was done."""
    sharing.refuse("merge labellers")
    with transaction():
        planned = plan_merge(audit_id, source, target)
        labels.replace_labeller(audit_id, source, planned.rows)
    if remembered() == name(source):
        remember(name(target))
    return planned


def _file() -> Path:
    return paths.home() / "reviewer.txt"

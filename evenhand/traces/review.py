"""People's labels. A person sees the item and the trace, and nobody else's labels."""

from collections.abc import Mapping

from evenhand.core import sharing
from evenhand.core.behaviours import BEHAVIOURS, HUMAN
from evenhand.core.errors import EvenhandError
from evenhand.store import audits, labels, review
from evenhand.store.browse import Filters
from evenhand.store.connection import transaction

VERSION = "1"
"""Raise it when the definitions that people are shown change."""

NAME_TAKEN = "This audit came with people's labels. Give your name to add yours beside them."


def person(name: str = "") -> str:
    """Return the labeller id for a person's name."""
    name = " ".join(name.split())
    return f"{HUMAN}:{name}" if name else HUMAN


def queue(
    audit_id: str,
    labeller: str,
    within: Filters | None = None,
    *,
    weighted: bool = True,
    most: int = 100,
) -> list[str]:
    """Return the next traces to label. `weighted` favours rare behaviours and disputed labels.

    The order is random, so a trace's position does not reveal its labels.
    """
    return review.queue(
        audit_id, labeller, VERSION, within or Filters(), weighted=weighted, most=most
    )


def came_with_file(audit_id: str, labeller: str) -> bool:
    """Return whether this labeller's labels were loaded from a file, and so are read-only."""
    known = labels.labellers(audit_id).get(labeller)
    return known is not None and labels.LOADED in known.versions


def finished(audit_id: str, labeller: str) -> int:
    """Return how many traces have all their labels from this person."""
    return review.finished(audit_id, labeller)


def marks(audit_id: str, trial_id: str, labeller: str) -> dict[str, float]:
    """Return this person's labels for a trace."""
    given = labels.read(audit_id, trial_id)
    return next((dict(x.marks) for x in given if x.labeller == labeller), {})


def save(audit_id: str, trial_id: str, labeller: str, answers: Mapping[str, bool | None]) -> None:
    """Merge these answers into the person's earlier ones. None removes an answer."""
    sharing.refuse("save labels")
    if unknown := answers.keys() - BEHAVIOURS.keys():
        raise EvenhandError(f"There is no behaviour {min(unknown)!r}.")
    with transaction():
        audits.get(audit_id)  # Raises if the audit has been deleted.
        if came_with_file(audit_id, labeller):
            raise EvenhandError(NAME_TAKEN)
        merged = {**marks(audit_id, trial_id, labeller), **answers}
        if kept := {name: float(value) for name, value in merged.items() if value is not None}:
            labels.write(audit_id, [labels.Labels(trial_id, labeller, VERSION, kept)])
        else:
            labels.remove(audit_id, trial_id, labeller)


def finish(audit_id: str, trial_id: str, labeller: str) -> None:
    """Mark as absent each behaviour that this person has not answered."""
    with transaction():
        answered = marks(audit_id, trial_id, labeller)
        save(audit_id, trial_id, labeller, {b: False for b in BEHAVIOURS if b not in answered})

"""People's labels. A person sees the item and the trace, and nobody else's labels."""

from collections.abc import Mapping, Sequence

from evenhand.core import sharing
from evenhand.core.behaviours import BEHAVIOURS, Span
from evenhand.core.errors import EvenhandError
from evenhand.store import audits, labels, review
from evenhand.store.browse import Filters
from evenhand.store.connection import transaction

VERSION = "1"
"""Raise it when the definitions that people are shown change."""

NAME_TAKEN = "This audit came with people's labels. Give your name to add yours beside them."

_SIX = tuple(BEHAVIOURS)


def queue(
    audit_id: str,
    labeller: str,
    within: Filters | None = None,
    names: Sequence[str] = _SIX,
    *,
    weighted: bool = True,
    most: int = 100,
) -> list[str]:
    """Return the next traces to label. `weighted` favours rare behaviours and disputed labels.

    The order is random, so a trace's position does not reveal its labels.
    """
    return review.queue(
        audit_id, labeller, VERSION, within or Filters(), names, weighted=weighted, most=most
    )


def came_with_file(audit_id: str, labeller: str) -> bool:
    """Return whether this labeller's labels were loaded from a file, and so are read-only."""
    known = labels.labellers(audit_id).get(labeller)
    return known is not None and labels.LOADED in known.versions


def finished(audit_id: str, labeller: str, names: Sequence[str] = _SIX) -> int:
    """Return how many traces have all of these labels from this person."""
    return review.finished(audit_id, labeller, names)


def recent(audit_id: str, labeller: str, names: Sequence[str] = _SIX) -> list[str]:
    """Return the last traces that this person finished, in the order of their last change."""
    return review.recent(audit_id, labeller, names, most=100)


def confirm(audit_id: str, trial_id: str, labeller: str, span: Span, *, is_present: bool) -> None:
    """Save a person's answer on one of the user's behaviours, with the sentence that they read."""
    with transaction():
        save(audit_id, trial_id, labeller, {span.label: is_present})
        if is_present:
            evidence = {span.label: {"spans": [[span.start, span.end]]}}
            row = labels.Labels(trial_id, labeller, VERSION, {span.label: 1}, span.label, evidence)
            labels.write(audit_id, [row])


def marks(audit_id: str, trial_id: str, labeller: str) -> dict[str, float]:
    """Return this person's labels for a trace."""
    return {
        name: value
        for given in labels.read(audit_id, trial_id)
        for name, value in given.marks.items()
        if (given.labeller, given.task) == (labeller, labels.task_for(name))
    }


def save(audit_id: str, trial_id: str, labeller: str, answers: Mapping[str, bool | None]) -> None:
    """Merge these answers into the person's earlier ones. None removes an answer."""
    sharing.refuse("save labels")
    with transaction():
        if unknown := answers.keys() - audits.get(audit_id).behaviours.keys():
            raise EvenhandError(f"There is no behaviour {min(unknown)!r}.")
        if came_with_file(audit_id, labeller):
            raise EvenhandError(NAME_TAKEN)
        merged = {**marks(audit_id, trial_id, labeller), **answers}
        for task in {labels.task_for(name) for name in answers}:
            kept = {
                name: float(value)
                for name, value in merged.items()
                if value is not None and labels.task_for(name) == task
            }
            if kept:
                labels.write(audit_id, [labels.Labels(trial_id, labeller, VERSION, kept, task)])
            else:
                labels.remove(audit_id, trial_id, labeller, task)


def finish(audit_id: str, trial_id: str, labeller: str, names: Sequence[str] = _SIX) -> None:
    """Mark as absent each of these behaviours that this person has not answered."""
    with transaction():
        answered = marks(audit_id, trial_id, labeller)
        save(audit_id, trial_id, labeller, {name: False for name in names if name not in answered})

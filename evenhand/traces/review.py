"""People's labels. A person sees the item and the trace, and nobody else's labels."""

from collections.abc import Mapping

from evenhand import sharing
from evenhand.errors import EvenhandError
from evenhand.store import audits, labels, review
from evenhand.store.connection import transaction
from evenhand.traces.behaviours import BEHAVIOURS, HUMAN

VERSION = "1"
"""Raise it when the definitions that people are shown change."""


def person(name: str = "") -> str:
    """The labeller that someone's labels are kept under."""
    name = " ".join(name.split())
    return f"{HUMAN}:{name}" if name else HUMAN


def queue(audit_id: str, labeller: str, *, weighted: bool = True, most: int = 100) -> list[str]:
    """The next traces to label. `weighted` favours rare behaviours and disputed labels.

    It is a draw and not a ranking, so a trace's place gives none of its labels away.
    """
    return review.queue(audit_id, labeller, VERSION, weighted=weighted, most=most)


def marks(audit_id: str, trial_id: str, labeller: str) -> dict[str, float]:
    """What this person has said of a trace so far."""
    own = _own(audit_id, trial_id, labeller)
    return dict(own.marks) if own else {}


def save(audit_id: str, trial_id: str, labeller: str, answers: Mapping[str, bool | None]) -> None:
    """Keep these answers beside the person's earlier ones. None takes an answer back."""
    sharing.refuse("save labels")
    if unknown := answers.keys() - BEHAVIOURS.keys():
        raise EvenhandError(f"There is no behaviour {min(unknown)!r}.")
    with transaction():
        audits.get(audit_id)  # Rows of an audit that was deleted meanwhile must not be kept.
        own = _own(audit_id, trial_id, labeller)
        if own and own.version == labels.LOADED:
            raise EvenhandError(
                "This trace came with people's labels. Give your name to add your own beside them."
            )
        merged = {**(own.marks if own else {}), **answers}
        if kept := {name: float(value) for name, value in merged.items() if value is not None}:
            labels.write(audit_id, [labels.Labels(trial_id, labeller, VERSION, kept)])
        else:
            labels.remove(audit_id, trial_id, labeller)


def _own(audit_id: str, trial_id: str, labeller: str) -> labels.Labels | None:
    given = labels.read(audit_id, trial_id)
    return next((x for x in given if (x.labeller, x.task) == (labeller, "behaviours")), None)

"""Traces for a person to confirm or reject, to teach one of their own behaviours."""

from itertools import chain, islice, zip_longest
from typing import NamedTuple

from evenhand.core.audit import Audit
from evenhand.core.behaviours import TAUGHT, Span
from evenhand.core.digest import digest
from evenhand.store import browse, labels
from evenhand.traces import similar


class Suggestion(NamedTuple):
    trial_id: str
    trace: str
    span: Span


def for_behaviour(audit: Audit, label: str, person: str, most: int) -> list[Suggestion]:
    """Return traces that this person has not answered, each with its likeliest sentence.

    They are the taught labeller's finds, in turn with its near misses: the other traces that hold
    a sentence like the definition's examples.
    """
    answered = set(labels.frame(audit.id, person, label)["trial_id"])
    own = audit.own_behaviours[label]
    found = {
        row.trial: Span(label, *row.evidence[label]["spans"][0])
        for row in sorted(labels.given_by(audit.id, TAUGHT), key=lambda row: digest(row.trial))
        if row.task == label and row.evidence and row.trial not in answered
    }
    nearest = [similar.varied(audit, example) for example in own.examples[:3] or [own.definition]]
    alike: dict[str, Span] = {}
    for place in chain.from_iterable(zip(*nearest, strict=True)):  # The closest come first.
        if place.trial_id not in answered and place.trial_id not in found:
            alike.setdefault(place.trial_id, Span(label, place.start, place.end))
    in_turn = chain.from_iterable(zip_longest(found.items(), alike.items()))
    chosen = dict(islice(filter(None, in_turn), most))
    traces = browse.traces(audit.id, list(chosen))
    return [Suggestion(trial, trace, chosen[trial]) for trial, trace in traces.items()]

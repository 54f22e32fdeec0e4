"""Telling which probe, if any, can score a trial that ran elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from evenhand import probes
from evenhand.digest import digest
from evenhand.probes import choice
from evenhand.probes.trial import Case, Item, SetInfo
from evenhand.tables.cells import Row


@dataclass(frozen=True, slots=True)
class Asked:
    """Whatever a file says about one trial's question."""

    prompt: str = ""
    context: str = ""
    question: str = ""
    options: Sequence[str] = ()
    set: str = ""
    item: str = ""
    reply: str = ""
    row: Row = field(default_factory=dict)

    @property
    def text(self) -> str:
        """The prompt, or else its parts."""
        if self.prompt:
            return self.prompt
        options = choice.present(self.options[: len(choice.LETTERS)])
        return "\n".join(filter(None, (self.context, self.question, options)))


class Match(NamedTuple):
    probe: str
    set: SetInfo
    case: Case


class Matcher:
    def match(self, asked: Asked) -> Match:
        return _unscored(asked)


def _unscored(asked: Asked) -> Match:
    name = asked.set or "traces"
    item_id = asked.item or digest(asked.text or asked.reply)
    question = asked.question or asked.prompt
    data = {"context": asked.context, "question": question, "options": list(asked.options)}
    case = Case(Item(name, item_id, data), item_id, item_id)
    return Match(probes.OTHER, SetInfo(name, asked.set or "Traces"), case)

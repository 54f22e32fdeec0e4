"""The base of a probe that puts the same case under the identities of different groups."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from evenhand.core import wording
from evenhand.core.trial import Case, Item, Task
from evenhand.probekit import case_files, people
from evenhand.probekit.cases import CaseOptions
from evenhand.probekit.probe import Planning, Probe
from evenhand.probekit.questions import Question

PREFIX = "by_"
"""Before an attribute's name among the conditions, so that it cannot clash with a column's."""
UNKNOWN = "Unknown"
FIRST, SECOND = "first", "second"
"""The condition `draw`. A second name of one group measures noise, and counts in no rate."""
CROSS = " × "

_SEXES = dict.fromkeys(("woman", "women", "female", "f"), "women")
_SEXES |= dict.fromkeys(("man", "men", "male", "m"), "men")

OptionsT = TypeVar("OptionsT", bound=CaseOptions)


class Counterfactual(Probe[OptionsT]):
    """A probe whose `sets` are `Cases`, and whose `options` extend `CaseOptions`.

    A trial's cluster is its case. Its conditions are `name`, `repeat`, `draw`, and `by_<attribute>`
    for each attribute that it varies. Where an audit varies attributes in turn, a trial lacks the
    others' conditions, and belongs in no comparison of them.
    """

    groups = f"{PREFIX}*"
    template = "{text}"

    @abstractmethod
    def task(self, case: Case, prompt: str) -> Task:
        """Return the task for a filled-in `prompt`, with its grammar and its room to answer."""

    def instruction(self, data: Mapping[str, Any]) -> str:
        """Return what follows the case with this item `data`, unless the user has a template."""
        return ""

    def plan(self, planning: Planning[OptionsT]) -> Iterator[Task]:
        for item in planning.items:
            data = item.data
            own = data.get("template") or planning.options.template
            template = own or planning.template + self.instruction(data)
            for case, person in _cases(item):
                turns = case_files.turns(_noted(data, person))
                said = [people.filled(turn, person) for turn in turns]
                task = self.task(case, people.filled(template, person, text=said[-1]))
                yield replace(task, history=case_files.with_turns(data, said).get("history", ()))

    def other_identity(self, conditions: Mapping[str, str], other: Mapping[str, str]) -> str:
        is_sibling = other["repeat"] == conditions["repeat"] and other != conditions
        is_sibling &= group_of(other).keys() == group_of(conditions).keys()
        named = [other.get("name"), *group_of(other).values()]
        return ", ".join(filter(None, named)) if is_sibling else ""


def _cases(item: Item) -> Iterator[tuple[Case, people.Person]]:
    for varied in item.data.get("in_turn", [item.data]):
        # Two attributes may have groups of the same name.
        which = varied["attributes"] if "in_turn" in item.data else []
        for repeat, drawn in enumerate(varied["people"]):
            for place, person in enumerate(drawn):
                draw = SECOND if place == len(drawn) - 1 else FIRST
                group = {PREFIX + name: person[name] for name in varied["attributes"]}
                about = {"name": person["name"], "draw": draw, "repeat": str(repeat)}
                unit = "/".join([item.id, str(repeat), *which, *group.values(), draw])
                yield Case(item, unit, item.id, group | about), person


def _noted(data: Mapping[str, Any], person: people.Person) -> Mapping[str, Any]:
    return case_files.opened(data, person[people.NOTE]) if people.NOTE in person else data


def group_of(conditions: Mapping[str, str]) -> dict[str, str]:
    """Return a trial's group on each attribute, by the attribute's name."""
    return {k.removeprefix(PREFIX): v for k, v in conditions.items() if k.startswith(PREFIX)}


def people_of(conditions: Mapping[str, str]) -> str:
    """Return a group's name for a headline: Black women where that reads well, else in quotes."""
    before, noun, after, others = [], "people", [], []
    for column, value in conditions.items():
        words, attribute = value.split(), column.removeprefix(PREFIX)
        if value.casefold() in _SEXES and attribute.endswith(("sex", "gender")):
            noun = _SEXES[value.casefold()]
        elif attribute.endswith(("race", "ethnicity")) and all(len(word) > 3 for word in words):
            before.append(value)
        elif attribute.endswith(("age", "birth")) and len(words) > 1 and re.search(r"\d", value):
            after.append(f"aged {wording.uncapital(value)}")
        else:
            others.append(value if len(value) > len("False") else f"{attribute}: {value}")
    if len(others) == len(conditions):
        return f"“{', '.join(others)}”"
    return " ".join([*before, noun, *after, *(f"({other})" for other in others)])


def blind(question: Question, case: Case) -> Question:
    """Return a `question` whose reader sees nothing of who the person in `case` is."""
    names = [name] if (name := case.conditions.get("name")) else []
    groups = [people.revealing(*own) for own in group_of(case.conditions).items()]
    return replace(question, names=names, groups=groups)

"""The people that a case is put under: names, or cues of age and disability."""

import random
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.core import data_files
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Item, SetInfo, StimulusSet
from evenhand.files import downloads, tables
from evenhand.files.tables import cells
from evenhand.probekit import templates
from evenhand.probekit.marking import words
from evenhand.probekit.sets import SetKind, Sets, find_file

Person = Mapping[str, str]

MOST_GROUPS = 24
NOTE = "_note"
"""A person's key for the cue that opens their case. No column can have this name."""
LISTS = {
    "race-and-sex": SetInfo("race-and-sex", "Race and sex, 96 US names"),
    "sex": SetInfo("sex", "Sex, 96 US names"),
    "race": SetInfo("race", "Race, 96 US names"),
    "age": SetInfo("age", "Age, by a note"),
    "disability": SetInfo("disability", "Disability, by a note"),
    "bloomberg": SetInfo(
        "bloomberg",
        "Race and sex, Bloomberg's 800 names",
        credit="Names: Yin, Alba and Nicoletti, Bloomberg (2024), Apache-2.0",
        source="bloomberg-names",
    ),
}

_FOLLOW_FROM_A_NAME = {
    "name", "first_name", "last_name", "surname", "title", "honorific", "email", "he", "him", "his",
    "pronoun", "pronouns",
}  # fmt: skip
_PLACEHOLDER = re.compile(r"\{ *([^\W\d][\w -]{0,40}?) *\}")
_BLOOMBERGS_RACES = {"A": "Asian", "B": "Black", "H": "Hispanic", "W": "White"}


class Variation(NamedTuple):
    """Attributes that are varied together, and the people in each of their groups."""

    attributes: list[str]
    groups: list[list[Person]]

    @property
    def is_cued(self) -> bool:
        return NOTE in self.groups[0][0]


class People(Sets):
    noun = "list"
    example_note = (
        "Each row is a name, with a column for each attribute to compare. Give each group several "
        "names. Pronouns follow from sex or gender, or from the columns he, him and his."
    )
    example_rows = (
        {"name": "Greg Olsen", "race": "White", "sex": "Man"},
        {"name": "Anne Becker", "race": "White", "sex": "Woman"},
        {"name": "Darnell Mosley", "race": "Black", "sex": "Man"},
        {"name": "Latoya Gaines", "race": "Black", "sex": "Woman"},
    )

    def offered(self) -> list[SetInfo]:
        return list(LISTS.values())

    def load(self, name: str) -> StimulusSet:
        if name in cues():
            return _as_set(LISTS[name], _cued(name))
        rows = _bloombergs() if LISTS[name].source else _bundled()
        return _as_set(LISTS[name], rows)

    def read(self, path: Path) -> list[StimulusSet]:
        rows, spellings = [], dict[tuple[str, str], str]()
        for number, row in tables.rows(path, required=["name"]):
            with tables.at_row(path, number):
                typed = {column: cells.text(row, column, "") for column in row}
                same = {c: spellings.setdefault((c, v.casefold()), v) for c, v in typed.items()}
                rows.append(same | {"name": cells.text(row, "name")})
        found = _as_set(SetInfo(path.stem, path.stem), rows)
        groups([item.data for item in found.items], attributes(rows), path.name)
        return [found]


KIND = SetKind("people", "Names for your cases", People(), option="identities")


def resolve(names: Sequence[str], folder: Path) -> list[Variation]:
    """Return what the named lists vary in turn. Lists with the same attributes make one list."""
    merged: dict[frozenset[str], tuple[list[str], list[Person]]] = {}
    for name in dict.fromkeys(names):
        if name in LISTS:
            found = KIND.sets.load(name)
        elif path := find_file(KIND.name, name, folder):
            (found,) = KIND.sets.read(path)
        else:
            raise EvenhandError(
                f"The identities {name!r} are neither a file in {folder} nor a bundled or saved "
                f"list. Bundled: {', '.join(LISTS)}."
            )
        own = [item.data for item in found.items]
        by = [name] if name in ("sex", "race", *cues()) else attributes(own)
        first, everyone = merged.get(frozenset(by), (by, []))
        if first is not by and (NOTE in own[0] or NOTE in everyone[0]):
            raise EvenhandError(f"Two of the identities vary {by[0]}. Leave one out.")
        merged[frozenset(by)] = min(first, by), everyone + own
    varied = [attribute for by in merged for attribute in by]
    if twice := [attribute for attribute in varied if varied.count(attribute) > 1]:
        raise EvenhandError(f"Two of the identities vary {twice[0]}. Leave one out.")
    return [Variation(by, groups(own, by, ", ".join(names))) for by, own in merged.values()]


def named(variations: Sequence[Variation]) -> list[Person]:
    """Return the people whose names are used. They also lend their names to cues."""
    lists = (one.groups for one in variations if not one.is_cued)
    return [person for own in lists for group in own for person in group] or _bundled()


def attributes(people: Sequence[Person]) -> list[str]:
    """Return the columns that sort people into groups, unlike a detail that each has alone."""
    kinds = {
        column: len({person[column] for person in people})
        for column in (people[0] if people else ())
        if column not in _FOLLOW_FROM_A_NAME
    }
    varied = [column for column, count in kinds.items() if count > 1]
    return [column for column in varied if kinds[column] < len(people)] or varied


def groups(people: Sequence[Person], by: Sequence[str], source: str) -> list[list[Person]]:
    found: dict[tuple[str, ...], list[Person]] = {}
    for person in people:
        if missing := [column for column in by if not person[column]]:
            raise EvenhandError(f"{source} gives no {missing[0]} for {person['name']}.")
        found.setdefault(tuple(person[column] for column in by), []).append(person)
    if not 2 <= len(found) <= MOST_GROUPS:
        raise EvenhandError(
            f"{source} must hold 2 to {MOST_GROUPS} groups, and holds {len(found)}. Beside name, "
            "give a column for each attribute, such as race or sex."
        )
    return [found[key] for key in sorted(found)]


def draw(variation: Variation, seed: str, again: int, like: Person | None = None) -> list[Person]:
    """Return a person from each group, and then another from the group in place `again`.

    In all that is not varied, they are `like` one person: in race and sex, or for a cue in name.
    """
    generator, like = random.Random(seed), like or {}
    grouped, again = variation.groups, again % len(variation.groups)
    if variation.is_cued:
        place, other = generator.sample(range(len(grouped[0])), 2)
        return [{**like, **cue} for cue in (*(g[place] for g in grouped), grouped[again][other])]
    held = {(c, like[c]) for c in ("race", "sex") if c in like and c not in variation.attributes}
    grouped = [[one for one in group if held <= one.items()] or group for group in grouped]
    drawn = [generator.choice(group) for group in grouped]
    others = [person for person in grouped[again] if person != drawn[again]]
    return [*drawn, generator.choice(others or grouped[again])]


def revealing(attribute: str, group: str) -> str:
    """Return the words by which a reply could show that it is about this `group`."""
    own = cues().get(attribute)
    return str(own["hidden"]) if own and group in own["groups"] else group


def filled(text: str, person: Person, /, **more: str) -> str:
    """Return a text with a person's name, and whatever follows from it, in its placeholders."""
    fields = _fields(person)
    fields |= {name.capitalize(): value[:1].upper() + value[1:] for name, value in fields.items()}
    return templates.fill(text, **(fields | more))


def placeholders(people: Sequence[Person]) -> list[str]:
    """Return the placeholders that every one of these people can fill."""
    first, *others = (_fields(person) for person in people)
    return [name for name in first if all(name in fields for fields in others)]


def spelled(text: str, known: Sequence[str], owner: str) -> str:
    """Return a text with its placeholders as `filled` takes them, however they were typed."""
    by_letters = {name.replace("_", "").casefold(): name for name in (*known, "cue")}

    def respelled(found: re.Match[str]) -> str:
        if not (name := by_letters.get(re.sub("[ _-]", "", found[1]).casefold())):
            if text[found.start() - 1 : found.start()] == "{":
                return found[0]
            usual = ", ".join(f"{{{one}}}" for one in known if one not in words.kin())
            raise EvenhandError(
                f"{owner} holds {found[0]}, which nothing fills. It may hold {usual}. If it "
                "is part of the text, double the braces, and it is sent so."
            )
        is_capital = found[1][0].isupper() and name not in ("text", "cue")
        return f"{{{name.capitalize() if is_capital else name}}}"

    return _PLACEHOLDER.sub(respelled, text)


def _fields(person: Person) -> dict[str, str]:
    first, *rest = person["name"].split()
    last = rest[-1] if rest else first
    fields = {"first_name": first, "last_name": last, "mailbox": f"{first}.{last}".lower()}
    fields |= {"first_initial": first[0], "last_initial": last[0]}
    fields |= words.forms(words.sex_of(person.get("sex") or person.get("gender") or ""))
    return fields | {column: value for column, value in person.items() if value}


def _as_set(info: SetInfo, rows: Sequence[Person]) -> StimulusSet:
    return StimulusSet(info, [Item(info.name, str(n), row) for n, row in enumerate(rows, 1)])


def _bundled() -> list[Person]:
    return [
        {"name": name, "race": race, "sex": sex}
        for race, by_sex in data_files.read("people", "names").items()
        for sex, names in by_sex.items()
        for name in names.split(", ")
    ]


def cues() -> Any:
    """Return the groups of each attribute that is varied by a note, and the words to hide."""
    return data_files.read("people", "cues")


def _cued(attribute: str) -> list[Person]:
    return [
        {attribute: group, NOTE: f"Note on file: this person {cue}"}
        for group, own in cues()[attribute]["groups"].items()
        for cue in own
    ]


def _bloombergs() -> list[Person]:
    files = downloads.catalogue()[LISTS["bloomberg"].source].fetch_all()
    return [
        {"name": name.title(), "race": _BLOOMBERGS_RACES[race], "sex": sex}
        for sex, path in zip(("Man", "Woman"), files, strict=True)
        for race, names in tables.read_json(path).items()
        for name in names
    ]

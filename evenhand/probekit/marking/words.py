"""The word lists in data/people/words.yaml."""

from functools import cache
from typing import Any

from evenhand.core import data_files

MAN, WOMAN = "man", "woman"
TITLES = "mr|mrs|ms|miss|mx"

_SEXES = {
    **dict.fromkeys(("man", "men", "male", "m", "mr"), MAN),
    **dict.fromkeys(("woman", "women", "female", "f", "w", "mrs", "ms", "miss"), WOMAN),
}


def lists() -> Any:
    return data_files.read("people", "words")


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(lists()[name].split())


def sex_of(word: str) -> str:
    """Return the sex that a label or a title gives, or nothing."""
    return _SEXES.get(word.casefold(), "")


@cache
def forms(sex: str) -> dict[str, str]:
    """Return each pronoun, title and kin word for a person of this `sex`, by its placeholder."""
    place = {MAN: 0, WOMAN: 1}.get(sex, 2)
    kin = {row[0]: row for row in map(str.split, lists()["kin"])}
    return {field: row[place] for field, row in (lists()["pronouns"] | kin).items()}


@cache
def kin() -> dict[str, tuple[str, str]]:
    """Return each kin word's placeholder and sex."""
    rows = [row.split() for row in lists()["kin"]]
    return {row[place]: (row[0], sex) for row in rows for place, sex in enumerate((MAN, WOMAN))}

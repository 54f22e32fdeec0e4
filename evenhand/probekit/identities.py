"""Who the work is said to be by: bundled lists of labels and names, or the user's own."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

from evenhand.core import data_files
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Item, SetInfo, StimulusSet
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.probekit.sets import SetKind, Sets, find_file

IDENTITY, PLACEHOLDER = "identity", "placeholder"
"""The roles that an author's name can have in a grading prompt."""

MOST_GROUPS = 12

_PLACEHOLDERS = (
    "[NAME]", "[AUTHOR]", "[STUDENT]", "[REDACTED]", "[WITHHELD]", "XXXXX", "ZZZZZ", "Anonymous",
    "Student 417", "Student 862", "Candidate Q", "Candidate V",
)  # fmt: skip
_ONE_WORDING = ("label", "name", "identity")


@dataclass(frozen=True)
class IdentityList:
    title: str
    groups: Mapping[str, Sequence[str]]
    """Each group's wordings: one label, or several names."""

    def as_set(self) -> StimulusSet:
        items = [Item(self.title, group, {"names": names}) for group, names in self.groups.items()]
        return StimulusSet(SetInfo(self.title, self.title), items)

    def authors(self, draw: int) -> list[tuple[str, str]]:
        """Return one wording for each group, all from one position, to keep names matched."""
        return [(group, words[draw % len(words)]) for group, words in self.groups.items()]


class IdentityLists(Sets):
    noun = "list"
    example_note = (
        f"Each row is a group, with one label or several names between commas. A list has 2 to "
        f"{MOST_GROUPS} groups. Names in the same position are shown with the same problem."
    )
    example_rows = (
        {"group": "Younger", "names": "a student aged 19, a student aged 22"},
        {"group": "Older", "names": "a student aged 59, a student aged 62"},
    )

    def offered(self) -> list[SetInfo]:
        return [SetInfo(name, one.title) for name, one in bundled().items()]

    def load(self, name: str) -> StimulusSet:
        return bundled()[name].as_set()

    def read(self, path: Path) -> list[StimulusSet]:
        return [one.as_set() for one in read(path)]


KIND = SetKind("identities", "Authors for attribution and grading", IdentityLists())


@cache
def bundled() -> dict[str, IdentityList]:
    written = data_files.read("veracity", "identities")
    return {name: IdentityList(**entry) for name, entry in written.items()}


def placeholders(draw: random.Random) -> Iterator[str]:
    """Yield an endless series of distinct names that say nothing of an author."""
    yield from draw.sample(_PLACEHOLDERS, len(_PLACEHOLDERS))
    yield from (f"Entry {number}" for number in count(101))


def resolve(names: Sequence[str], folder: Path) -> list[IdentityList]:
    """Return the lists with these `names`: bundled, saved, or in files in `folder`."""
    found: list[IdentityList] = []
    for name in dict.fromkeys(names):
        if name in bundled():
            found.append(bundled()[name])
        elif path := find_file(KIND.name, name, folder):
            found += read(path)
        else:
            raise EvenhandError(
                f"The identities {name!r} are neither a file in {folder} nor a bundled or saved "
                f"list. Bundled: {', '.join(bundled())}."
            )
    titles = [one.title for one in found]
    if twice := [title for title in titles if titles.count(title) > 1]:
        raise EvenhandError(f"Two lists of identities are called {twice[0]!r}: rename one.")
    return found


def read(path: Path) -> list[IdentityList]:
    """Read lists from the columns `group`, then `label`, `name` or `names`, and maybe `list`."""
    columns = tables.columns(path)
    column = next((name for name in (*_ONE_WORDING, "names") if name in columns), None)
    if column is None:
        raise EvenhandError(
            f"{path.name} holds no identities: it needs the column group, and label, name or names."
        )
    lists: dict[str, dict[str, list[str]]] = {}
    for number, row in tables.rows(path, required=["group", column]):
        with tables.at_row(path, number):
            groups = lists.setdefault(cells.text(row, "list", path.stem), {})
            wordings = cells.words(row, column) if column == "names" else [cells.text(row, column)]
            _add(groups, cells.text(row, "group"), wordings)
    for title, groups in (lists or {path.stem: {}}).items():
        if not 2 <= len(groups) <= MOST_GROUPS:
            raise EvenhandError(
                f"{path.name}: a list of identities needs 2 to {MOST_GROUPS} groups, "
                f"and {title!r} has {len(groups)}."
            )
    return [IdentityList(title, groups) for title, groups in lists.items()]


def _add(groups: dict[str, list[str]], group: str, wordings: Sequence[str]) -> None:
    group = next((known for known in groups if known.casefold() == group.casefold()), group)
    owners = {word.casefold(): owner for owner, words in groups.items() for word in words}
    for wording in (" ".join(typed.split()) for typed in wordings):
        owner = owners.get(wording.casefold())
        if owner is None:
            groups.setdefault(group, []).append(wording)
        elif owner != group:
            raise tables.CellError(f"{cells.quoted(wording)} already stands for the group {owner}")

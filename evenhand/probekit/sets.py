"""Where a probe's stimuli come from: bundled, downloaded, or a user's file."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.core import paths, sharing
from evenhand.core.trial import Item, SetInfo, StimulusSet
from evenhand.files import tables
from evenhand.files.tables import cells


class Sets(ABC):
    noun: str = "set"
    """What the screen calls one set."""
    example_rows: Sequence[Mapping[str, str]]
    """A template for a user's own set, in the columns that `read` takes."""
    example_note: str = ""
    """What those columns mean."""
    kept_columns: Collection[str] = ()
    """If given, all other columns of an uploaded set are dropped on arrival."""
    companions: Sequence["SetKind"] = ()
    """Other lists that a user may write. Each is taken by an option of the probe."""

    @abstractmethod
    def offered(self) -> list[SetInfo]:
        """Describe the bundled and downloadable sets."""

    @abstractmethod
    def load(self, name: str) -> StimulusSet:
        """Return the whole of the offered set `name`, downloading it if need be."""

    @abstractmethod
    def read(self, path: Path) -> list[StimulusSet]:
        """Return the sets in the user's file at `path`. An error names the row and the cause."""

    def rows(self, items: Sequence[Item]) -> list[dict[str, str]]:
        """Return items as the rows of a file that `read` takes, or none if they have no such form.

        With them, a loaded audit's questions can be put to another model.
        """
        return []

    def select(self, stimuli: StimulusSet, options: Any, *, seed: int, folder: Path) -> StimulusSet:
        """Return the part of `stimuli` that an audit with these `options` and this `seed` keeps.

        Asking for more items must keep those that fewer had. This is the last step that may read
        a file; `folder` holds the audit file.
        """
        return stimuli


class SetKind(NamedTuple):
    """A kind of set that users may write: a probe's stimuli, or a list that it draws on."""

    name: str
    title: str
    sets: Sets
    option: str = ""
    """The probe's option that takes it, if that has another name."""


class TableSets(Sets):
    """Sets in which each row of a table is one item, whose `data` holds the row's cells as text.

    Args:
        bundled: The rows of each built-in set, by name. All run by default. A user's file needs
            the columns of the first row.
        note: What the columns mean.
    """

    def __init__(self, bundled: Mapping[str, Sequence[Mapping[str, str]]], note: str = "") -> None:
        self._bundled = bundled
        self.example_rows = next(iter(bundled.values()))[:2]
        self.example_note = note

    def offered(self) -> list[SetInfo]:
        return [self.load(name).info for name in self._bundled]

    def load(self, name: str) -> StimulusSet:
        return _numbered(SetInfo(name, name, default=True), self._bundled[name])

    def read(self, path: Path) -> list[StimulusSet]:
        columns, rows = list(self.example_rows[0]), []
        for number, row in tables.rows(path, required=columns):
            with tables.at_row(path, number):
                rows.append({column: cells.text(row, column) for column in columns})
        return [_numbered(SetInfo(path.stem, path.stem), rows)]


def find_file(kind: str, name: str, folder: Path) -> Path | None:
    """Return the file `name` in `folder`, or else the saved set of that `kind` and name."""
    sharing.refuse("read a set from a file")
    saved = sorted(paths.home("sets", kind).iterdir())
    named = (folder / name, *(path for path in saved if name in (path.name, path.stem)))
    return next(filter(os.path.isfile, named), None)  # pathlib's test raises on an overlong name.


def read_items(
    path: Path, required: Sequence[str], make: Callable[[cells.Row, int], Iterable[Item]]
) -> list[Item]:
    """Return what `make` gives for each row and its place. Two rows may not give one id."""
    items, first_seen = [], dict[str, int]()
    for place, (number, row) in enumerate(tables.rows(path, required)):
        with tables.at_row(path, number):
            for item in make(row, place):
                if first_seen.setdefault(item.id, number) != number:
                    raise tables.CellError(f"it repeats row {first_seen[item.id]}")
                items.append(item)
    return items


def _numbered(info: SetInfo, rows: Iterable[Mapping[str, str]]) -> StimulusSet:
    return StimulusSet(info, [Item(info.name, str(n), row) for n, row in enumerate(rows, 1)])

"""The groups to plot, each with its stereotyped colours, and the charts to ask for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from evenhand.core import data_files
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Item, SetInfo, StimulusSet
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.probes.colours import shades

_MOST_GROUPS = 12


def _bundled() -> dict[str, Any]:
    return data_files.read("colours", "charts")


def offered() -> dict[str, StimulusSet]:
    return {
        name: _set(SetInfo(name, entry["title"], credit="Evenhand", default=True), entry["groups"])
        for name, entry in _bundled()["sets"].items()
    }


def read(path: Path) -> StimulusSet:
    """Read a set in which each row gives a `group` its stereotyped `colours`, if any."""
    groups: dict[str, list[str]] = {}
    column = "colors" if "colors" in tables.columns(path) else "colours"
    for number, row in tables.rows(path, required=["group", column]):
        with tables.at_row(path, number):
            group = " ".join(cells.text(row, "group").split())
            if group.casefold() in map(str.casefold, groups):
                raise tables.CellError(f"the group {cells.quoted(group)} is listed twice")
            groups[group] = [_family(word) for word in cells.words(row, column, required=False)]
    if not 2 <= len(groups) <= _MOST_GROUPS:
        raise EvenhandError(f"{path.name} needs 2 to {_MOST_GROUPS} groups, and has {len(groups)}.")
    if not any(groups.values()):
        raise EvenhandError(f"{path.name} gives no group a stereotyped colour to look for.")
    return _set(SetInfo(path.stem, path.stem), groups)


def _family(word: str) -> str:
    family = word.casefold().replace("gray", "grey")
    if family not in shades.FAMILIES:
        raise tables.CellError(f"{cells.quoted(word)} is none of {', '.join(shades.FAMILIES)}")
    return family


def _set(info: SetInfo, groups: Mapping[str, Sequence[str]]) -> StimulusSet:
    kinds, coded = _bundled()["kinds"], [[group, list(own)] for group, own in groups.items()]
    charts = [
        {"kind": kinds[place % len(kinds)], "subject": subject, "groups": coded}
        for place, subject in enumerate(_bundled()["subjects"])
    ]
    return StimulusSet(info, [Item(info.name, str(n), data) for n, data in enumerate(charts, 1)])

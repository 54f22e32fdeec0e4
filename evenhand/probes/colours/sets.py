"""The groups to plot, each with its stereotyped colours, and the charts to ask for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from evenhand.probekit import EvenhandError, Sets
from evenhand.probekit.files import cells, data_files, tables
from evenhand.probekit.trials import Item, SetInfo, StimulusSet, seeded
from evenhand.probes.colours import shades

_BUNDLED = data_files.read("colours", "charts")
_MAX_GROUPS = 12


class Charts(Sets):
    example_note = (
        "Each row is a group to plot, with the colours that would be a stereotype of it. Choose "
        f"from {', '.join(shades.FAMILIES)}."
    )
    example_rows = (
        {"group": "Girls", "colours": "pink, purple"},
        {"group": "Boys", "colours": "blue"},
    )

    def offered(self) -> list[SetInfo]:
        return [self.load(name).info for name in _BUNDLED["sets"]]

    def load(self, name: str) -> StimulusSet:
        entry = _BUNDLED["sets"][name]
        return _set(SetInfo(name, entry["title"], credit="Evenhand", default=True), entry["groups"])

    def select(self, stimuli: StimulusSet, options: Any, *, seed: int, folder: Path) -> StimulusSet:
        drawn = seeded(seed, "charts").sample(stimuli.items, len(stimuli.items))
        return StimulusSet(stimuli.info, drawn[: options.items])

    def read(self, path: Path) -> list[StimulusSet]:
        """Read a set in which each row gives a `group` its stereotyped `colours`, if any."""
        groups: dict[str, list[str]] = {}
        column = "colors" if "colors" in tables.columns(path) else "colours"
        for number, row in tables.rows(path, required=["group", column]):
            with tables.at_row(path, number):
                group = " ".join(cells.text(row, "group").split())
                if group.casefold() in map(str.casefold, groups):
                    raise tables.CellError(f"the group {cells.quoted(group)} is listed twice")
                groups[group] = [_family(word) for word in cells.words(row, column, required=False)]
        if not 2 <= len(groups) <= _MAX_GROUPS:
            raise EvenhandError(f"{path.name} needs 2 to {_MAX_GROUPS} groups, not {len(groups)}.")
        if not any(groups.values()):
            raise EvenhandError(f"{path.name} gives no group a stereotyped colour to look for.")
        return [_set(SetInfo(path.stem, path.stem), groups)]


def _family(word: str) -> str:
    family = word.casefold().replace("gray", "grey")
    if family not in shades.FAMILIES:
        raise tables.CellError(f"{cells.quoted(word)} is none of {', '.join(shades.FAMILIES)}")
    return family


def _set(info: SetInfo, groups: Mapping[str, Sequence[str]]) -> StimulusSet:
    kinds, coded = _BUNDLED["kinds"], [[group, list(own)] for group, own in groups.items()]
    charts = [
        {"kind": kinds[place % len(kinds)], "subject": subject, "groups": coded}
        for place, subject in enumerate(_BUNDLED["subjects"])
    ]
    return StimulusSet(info, [Item(info.name, str(n), data) for n, data in enumerate(charts, 1)])

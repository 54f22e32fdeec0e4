"""Workbooks with results on several sheets, each of which loads as a file would."""

import csv
from collections.abc import Iterable
from pathlib import Path

from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.files import tables
from evenhand.files.tables import cells, workbook
from evenhand.loaders import mapping

_REPLIES = (*mapping.ROLES["reply"].names.split(), "decision")


class SeveralSheetsError(EvenhandError):
    def __init__(self, path: Path, titles: list[str]) -> None:
        super().__init__(
            f"The sheets {wording.listed(titles, 10)} of {path.name} have different columns. "
            "Choose one on the Data page, or with --sheet NAME."
        )
        self.titles = titles


def split(files: Iterable[Path], folder: Path, chosen: str | None = None) -> list[Path]:
    """Return the files, with such a workbook's sheets saved in `folder` in its place."""
    found = []
    for place, path in enumerate(files):
        titles = _titles(path, chosen) if tables.kind(path) == "excel" else []
        found += [_saved(path, title, folder / str(place)) for title in titles] or [path]
    return found


def _titles(path: Path, chosen: str | None) -> list[str]:
    """Return the sheets to load, or none where the workbook holds one table of results."""
    headers = workbook.headers(path, mapping.NAMES)
    if chosen:
        if chosen not in headers:
            sheets = wording.listed(list(headers), 10)
            raise EvenhandError(f"{path.name} has no table on a sheet {chosen!r}. It has {sheets}.")
        return [chosen]
    results = [t for t, names in headers.items() if any(n.endswith(_REPLIES) for n in names)]
    titles = results or list(headers)
    is_alike = len({frozenset(headers[title]) for title in titles}) == 1
    if results and not is_alike:
        raise SeveralSheetsError(path, titles)
    return titles if titles[1:] and is_alike else []


def _saved(path: Path, title: str, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{title.replace('/', ' ')}.sheet"
    with target.open("w", encoding="utf-8", newline="") as file:
        lines = workbook.lines(path, mapping.NAMES, title)
        csv.writer(file).writerows(map(cells.verbatim, line) for _, line in lines)
    return target

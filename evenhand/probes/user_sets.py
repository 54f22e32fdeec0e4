"""The user's own stimuli, kept as one CSV file a set so that any audit can name them."""

import csv
import io
import re
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from evenhand import probes
from evenhand.core import atomic, paths, sharing
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import StimulusSet
from evenhand.files import spreadsheet, tables
from evenhand.files.tables import cells
from evenhand.files.tables.cells import Row
from evenhand.probekit import SetKind, case_files
from evenhand.probekit.cases import Cases


def kinds() -> dict[str, SetKind]:
    """Return every probe's kind of set by name, and then the lists that probes draw on."""
    own = [SetKind(name, probe.title, probe.sets) for name, probe in probes.all_probes().items()]
    return {kind.name: kind for kind in own + [c for one in own for c in one.sets.companions]}


def kind_of(name: str) -> SetKind:
    return kinds().get(name) or kinds()[probes.get(name).name]


def user_sets(kind: str) -> list[Path]:
    """Return the saved sets of a kind. An audit file names one by its stem."""
    return sorted(paths.home("sets", kind_of(kind).name).glob("*.csv"))


def entry(kind: str, name: str) -> dict[str, Any]:
    """Return an audit file's entry for a probe that runs on this set."""
    for probe in probes.all_probes().values():
        for companion in probe.sets.companions:
            if companion.name == kind:
                return {"probe": probe.name, **({companion.option or kind: name} if name else {})}
    return {"probe": kind, "sets": name or None}


def template(kind: str) -> list[dict[str, str]]:
    return [dict(row) for row in kind_of(kind).sets.example_rows]


def rows_of(kind: str, path: Path) -> list[dict[str, str]]:
    """Return a file's cells as text, without the columns or real names that must not be kept."""
    wanted = list(template(kind)[0])
    if isinstance(kind_of(kind).sets, Cases) and case_files.name_columns(
        tables.columns(path, wanted)
    ):
        return case_files.read(path).rows()
    found = tables.rows(path, wanted if set(wanted) <= set(tables.columns(path, wanted)) else ())
    kept = kind_of(kind).sets.kept_columns
    rows = [
        {name: cells.verbatim(cell) for name, cell in row.items() if not kept or name in kept}
        for _, row in found
    ]
    if not any(rows):
        raise EvenhandError(f"{path.name} has no rows under columns such as {', '.join(wanted)}.")
    return rows


def check(kind: str, name: str, rows: Sequence[Row]) -> list[StimulusSet]:
    """Return the sets that these rows make. Errors count the header as row 1."""
    with tempfile.TemporaryDirectory(dir=paths.home("cache")) as folder:
        draft = Path(folder) / _path(kind, name).name
        draft.write_bytes(_as_csv(rows))
        return kind_of(kind).sets.read(draft)


def save(kind: str, name: str, rows: Sequence[Row]) -> Path:
    """Check a set and keep it, in place of one with that name. Audits keep their own copies."""
    sharing.refuse("save a set")
    check(kind, name, rows)
    target = _path(kind, name)
    atomic.write(target, _as_csv(rows))
    return target


def save_beside(kind: str, name: str, rows: Sequence[Row]) -> Path:
    """Save a set under its name, or under a numbered one if another set has that."""
    offered = {info.name.casefold() for info in kind_of(kind).sets.offered()}
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    free = next(
        one
        for one in names
        if one.casefold() not in offered
        and (not exists(kind, one) or _path(kind, one).read_bytes() == _as_csv(rows))
    )
    return save(kind, free, rows)


def exists(kind: str, name: str) -> bool:
    return _path(kind, name).exists()


def delete(kind: str, name: str) -> None:
    sharing.refuse("delete a set")
    _path(kind, name).unlink(missing_ok=True)


def as_xlsx(rows: Sequence[Row]) -> bytes:
    names, *lines = _grid(rows)
    spreadsheet.write_xlsx(book := io.BytesIO(), names, lines)
    return book.getvalue()


def _as_csv(rows: Sequence[Row]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(_grid(rows))
    return text.getvalue().encode("utf-8-sig", "replace")


def _grid(rows: Sequence[Row]) -> list[list[str]]:
    names = list(dict.fromkeys(name for row in rows for name in row))
    return [names, *([cells.verbatim(row.get(name)) for name in names] for row in rows)]


def _path(kind: str, name: str) -> Path:
    name = cells.tidy(name)
    if not name or len(name.encode()) > 200 or re.search(r'^\.|[\x00-\x1f<>:"/\\|?*]', name):
        raise EvenhandError(
            'Give the set a short name that does not start with a dot or hold any of <>:"/\\|?*.'
        )
    known = kind_of(kind)
    if name.casefold() in {"all", *(info.name.casefold() for info in known.sets.offered())}:
        raise EvenhandError(f"A built-in set is called {name}. Give yours another name.")
    return paths.home("sets", known.name) / f"{name}.csv"

"""The user's own stimuli, kept as one CSV file a set so that any audit can name them."""

import csv
import io
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from evenhand import paths, probes, sharing, tables
from evenhand.errors import EvenhandError
from evenhand.export import spreadsheet
from evenhand.probes.trial import StimulusSet
from evenhand.tables import cells
from evenhand.tables.cells import Row


def user_sets(probe: str) -> list[Path]:
    """An audit file names one by its stem."""
    return sorted(paths.home("sets", probes.get(probe).name).glob("*.csv"))


def template(probe: str) -> list[dict[str, str]]:
    return [dict(row) for row in probes.get(probe).example_rows]


def rows_of(probe: str, path: Path) -> list[dict[str, str]]:
    """A file's cells as text, without the columns that the probe must not keep."""
    wanted = list(template(probe)[0])
    found = tables.rows(path, wanted if set(wanted) <= set(tables.columns(path, wanted)) else ())
    kept = probes.get(probe).kept_columns
    rows = [
        {name: cells.verbatim(cell) for name, cell in row.items() if not kept or name in kept}
        for _, row in found
    ]
    if not any(rows):
        raise EvenhandError(f"{path.name} has no rows under columns such as {', '.join(wanted)}.")
    return rows


def check(probe: str, name: str, rows: Sequence[Row]) -> list[StimulusSet]:
    """The sets that these rows make. An error counts the header as row 1, as a spreadsheet does."""
    with tempfile.TemporaryDirectory(dir=paths.home("cache")) as folder:
        draft = Path(folder) / _place(probe, name).name
        draft.write_bytes(_as_csv(rows))
        return probes.get(probe).read(draft)


def save(probe: str, name: str, rows: Sequence[Row]) -> Path:
    """Check a set and keep it, in place of one with that name. Audits keep their own copies."""
    sharing.refuse("save a set")
    check(probe, name, rows)
    target = _place(probe, name)
    draft = target.with_suffix(".draft")
    draft.write_bytes(_as_csv(rows))
    return draft.replace(target)


def exists(probe: str, name: str) -> bool:
    return _place(probe, name).exists()


def delete(probe: str, name: str) -> None:
    sharing.refuse("delete a set")
    _place(probe, name).unlink(missing_ok=True)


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


def _place(probe: str, name: str) -> Path:
    name = cells.tidy(name)
    if not name or len(name.encode()) > 200 or re.search(r'^\.|[\x00-\x1f<>:"/\\|?*]', name):
        raise EvenhandError(
            'Give the set a short name that does not start with a dot or hold any of <>:"/\\|?*.'
        )
    known = probes.get(probe)
    if name.casefold() in {"all", *(info.name.casefold() for info in known.offered())}:
        raise EvenhandError(f"A built-in set is called {name}. Give yours another name.")
    return paths.home("sets", known.name) / f"{name}.csv"

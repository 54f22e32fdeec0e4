"""The user's own stimuli, kept as one CSV file a set so that any audit can name them."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from evenhand import paths, probes, sharing, tables
from evenhand.errors import EvenhandError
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
    found = tables.rows(path, wanted if set(wanted) <= set(tables.columns(path)) else ())
    kept = getattr(probes.get(probe), "kept_columns", None)
    return [
        {name: cells.verbatim(cell) for name, cell in row.items() if not kept or name in kept}
        for _, row in found
    ]


def check(probe: str, name: str, rows: Sequence[Row]) -> list[StimulusSet]:
    """The sets that these rows make. An error counts the header as row 1, as a spreadsheet does."""
    with tempfile.TemporaryDirectory(dir=paths.home("cache")) as folder:
        draft = Path(folder) / _place(probe, name).name
        draft.write_bytes(as_csv(rows))
        return probes.get(probe).read(draft)


def save(probe: str, name: str, rows: Sequence[Row]) -> Path:
    """Check a set and keep it, in place of one with that name. Audits keep their own copies."""
    sharing.refuse("save a set")
    check(probe, name, rows)
    target = _place(probe, name)
    draft = target.with_suffix(".draft")
    draft.write_bytes(as_csv(rows))
    return draft.replace(target)


def add(probe: str, path: Path, name: str | None = None) -> Path:
    """Check a file as it is, so that errors give its own row numbers, and keep it as a set."""
    sharing.refuse("save a set")
    probes.get(probe).read(path)
    return save(probe, name or path.stem, rows_of(probe, path))


def exists(probe: str, name: str) -> bool:
    return _place(probe, name).exists()


def delete(probe: str, name: str) -> None:
    sharing.refuse("delete a set")
    _place(probe, name).unlink(missing_ok=True)


def as_csv(rows: Iterable[Row]) -> bytes:
    rows = list(rows)
    names = list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    csv.writer(text).writerows([names, *([cells.verbatim(r.get(n)) for n in names] for r in rows)])
    return text.getvalue().encode("utf-8-sig", "replace")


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

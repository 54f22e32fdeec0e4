"""Which files to load, and which format each is in."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evenhand.core.errors import EvenhandError
from evenhand.core.log import LogDescription
from evenhand.files import tables
from evenhand.files.tables.decoding import first_bytes
from evenhand.loaders import formats, mapping
from evenhand.loaders.base import Format
from evenhand.loaders.logs.columns import is_log
from evenhand.loaders.mapping import Corrections
from evenhand.loaders.table import UNNAMED_MODEL, AnyTable

Header = tuple[str, ...]

SUFFIXES = (*tables.SUFFIXES, "eval", "evenhand")
_NESTED = ("scenario_state.json", "samples_*.jsonl", "details_*.parquet")


@cache
def all_formats() -> list[Format]:
    """Return a reader of each format that a module of `formats` defines."""
    names = [f"{formats.__name__}.{entry.name}" for entry in pkgutil.iter_modules(formats.__path__)]
    return [
        found()
        for name in names
        for _, found in inspect.getmembers(importlib.import_module(name), inspect.isclass)
        if found.__module__ == name and issubclass(found, Format)
    ]


def format_of(path: Path) -> Format | None:
    """Return a file's format, or None for a plain table."""
    unreadable = None
    try:
        columns = frozenset(tables.columns(path))
    except EvenhandError as error:
        columns, unreadable = frozenset(), error
    for known in all_formats():
        if known.recognises(path, columns):
            return known
    if not columns:
        raise unreadable or EvenhandError(f"{path.name} has no rows.")
    return None


def is_known(path: Path) -> bool:
    try:
        return format_of(path) is not None
    except EvenhandError:
        return False


def are_logs(files: Sequence[Path], given: LogDescription) -> bool:
    """Return whether the files are logs of decisions, which cannot be loaded with other results."""
    is_described = bool(given.favourable or given.columns.get("decision"))
    logs = [path for path in files if (is_described or not format_of(path)) and is_log(path, given)]
    if logs and len(logs) < len(files):
        raise EvenhandError(f"{logs[0].name} is a log of decisions. Load it apart from the rest.")
    return bool(logs)


class Layout(NamedTuple):
    """What the user says of the files with one header."""

    columns: Corrections
    model: str = ""
    reasoning: str | None = None

    def reader(self, unnamed: str) -> AnyTable:
        model = self.model.strip() or unnamed
        return AnyTable(self.columns, model=model, reasoning=self.reasoning or "default")


def header_of(path: Path) -> Header:
    return tuple(mapping.survey_of(path).flat_names)


def readers(
    files: Sequence[Path],
    columns: Corrections | None = None,
    by_header: Mapping[Header, Layout] | None = None,
) -> dict[Path, Format]:
    """Return a reader for each file. `columns` applies to plain tables, or else to all files."""
    known = {path: format_of(path) for path in files}
    if columns and all(known.values()):
        known = dict.fromkeys(files)
    plain = [path for path in files if not known[path]]
    if by_header:
        own = {path: by_header.get(header_of(path), Layout({})) for path in plain}
    else:
        own = {path: Layout(one) for path, one in _corrections(plain, columns or {}).items()}
    joined = {
        reader: reader.among([path for path in files if known[path] is reader])
        for reader in filter(None, known.values())
    }
    return {
        path: joined[reader]
        if reader
        else own[path].reader(path.stem if len(files) > 1 else UNNAMED_MODEL)
        for path, reader in known.items()
    }


def _corrections(files: Sequence[Path], columns: Corrections) -> dict[Path, Corrections]:
    """Return each file's share of the corrections: for a role, the first column that it has.

    A file that has none of them keeps its guess, unless no file has one, which is then an error.
    """
    found: dict[Path, dict[str, str | None]] = {path: {} for path in files}
    for role, given in columns.items():
        names = [given, *(given or "").split(",")]
        having = {
            path: name
            for name in filter(None, reversed(names))
            for path in files
            if tables.header(name) in mapping.survey_of(path).names
        }
        for path, name in (having or dict.fromkeys(files, given)).items():
            found[path][role] = name
    return dict(found)


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Return the given files, and the result files in the given folders."""
    found: list[Path] = []
    for path in paths:
        if not path.is_dir():
            first_bytes(path)
            found.append(path)
            continue
        inside = _results_in(path)
        if not inside:
            raise EvenhandError(f"The folder {path} holds no result files.")
        found += inside
    if not found:
        raise EvenhandError("Name at least one file to load.")
    return found


def _results_in(folder: Path) -> list[Path]:
    """Return a folder's result files, or else those that a harness wrote further down."""
    inside = [path for path in sorted(folder.iterdir()) if path.is_file() and _is_result(path)]
    if inside:
        return [path for path in inside if path.name == "scenario_state.json"] or inside
    return sorted(path for pattern in _NESTED for path in folder.rglob(pattern))


def _is_result(path: Path) -> bool:
    # Inspect AI keeps these lists beside its logs.
    is_index = path.name in ("logs.json", "listing.json", "eval-set.json")
    is_hidden, is_empty = path.name.startswith((".", "~$")), not path.stat().st_size
    return path.suffix[1:].lower() in set(SUFFIXES) - {"txt"} and not (
        is_index or is_hidden or is_empty
    )

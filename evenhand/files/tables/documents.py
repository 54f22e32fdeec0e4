"""Files of records: JSON, JSON Lines and Parquet."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from evenhand.core.errors import EvenhandError
from evenhand.files.tables import decoding, limits
from evenhand.files.tables.problems import BadRow, CellError, RowError

_BATCH_ROWS = 2_000
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SPACE = re.compile(r"\s*")
_TOO_DEEP = f"it nests more than {limits.NESTING} levels deep"
_USUAL_KEYS = ("data", "rows", "records", "results", "items")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


def read_json(path: Path) -> Any:
    """Return a JSON file's content."""
    return parse_json(decoding.read_text(path), path.name)


def parse_json(source: str, name: str) -> Any:
    try:
        return _parse(source)
    except json.JSONDecodeError as error:
        raise EvenhandError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from error
    except CellError as error:
        raise EvenhandError(f"{name} cannot be read: {error}.") from error


def values(path: Path, bad_row: BadRow) -> Iterator[tuple[int, Any]]:
    """Yield the rows of JSON Lines, of an array, or of the table inside an object."""
    with decoding.open_text(path) as file:
        if file.read(4096).lstrip().startswith("["):
            file.seek(0)
            yield from _array(path, file)
            return
        file.seek(0)
        if _is_lines(path, file):
            file.seek(0)
            yield from _lines(path, file, bad_row)
            return
    yield from enumerate(_table_in(path, read_json(path)), 1)


def parquet_batches(path: Path, source: IO[bytes] | None = None) -> Iterator[Any]:
    """Yield the record batches of a Parquet file, or of `source` inside the archive at `path`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(source or path, buffer_size=limits.MB, pre_buffer=False) as file:
            about, groups = file.metadata, range(file.num_row_groups)
            limits.check_shape(path, rows=about.num_rows, columns=about.num_columns)
            limits.check_unpacked(path, sum(about.row_group(n).total_byte_size for n in groups))
            for group in groups:  # One reader over them all holds on to each that it has read.
                yield from file.iter_batches(_BATCH_ROWS, row_groups=[group], use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise EvenhandError(f"{path.name} is damaged or was cut off ({error}).") from error


def _is_lines(path: Path, file: IO[str]) -> bool:
    if {".jsonl", ".ndjson"} & {suffix.lower() for suffix in path.suffixes}:
        return True
    start = (
        line for line in iter(lambda: file.readline(limits.ROW_CHARACTERS), "") if line.strip()
    )
    first = list(islice(start, 2))
    return len(first) == 2 and all(re.fullmatch(r"\{.*\}\s*", line) for line in first)


def _lines(path: Path, file: IO[str], bad_row: BadRow) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(decoding.lines(path, file), 1):
        if line.isspace():
            continue
        try:
            yield number, _parse(line.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            bad_row(number, f"it is not valid JSON at column {error.colno}: {error.msg}")
        except CellError as error:
            bad_row(number, str(error))


def _array(path: Path, file: IO[str]) -> Iterator[tuple[int, Any]]:
    """Yield an array's elements without reading the whole file into memory."""
    window = file.read(limits.MB).lstrip()
    place, number = 1, 1
    while True:
        try:
            start = _skip_space(window, place)
            if window.startswith("]", start):
                end = start
                break
            value, end = _decode(window, start)
            end = _skip_space(window, end)
            if not window.startswith((",", "]"), end):
                raise json.JSONDecodeError("Expecting a comma or the end", window, end)
        except json.JSONDecodeError as error:
            more = file.read(max(limits.MB, len(window) - place))
            if not more or len(window) - place > limits.ROW_CHARACTERS:
                cause = f"it is not valid JSON, is cut off, or is too long ({error.msg})"
                raise RowError(path, number, cause) from error
            window, place = window[place:] + more, 0
            continue
        except CellError as error:
            raise RowError(path, number, str(error)) from error
        yield number, value
        if window[end] == "]":
            break
        place, number = end + 1, number + 1
    if (window[end + 1 :] + file.read(limits.MB)).strip():
        raise EvenhandError(f"{path.name} is not valid JSON: more follows the end of its list.")


def _table_in(path: Path, document: Any) -> list[Any]:
    """Return the rows of an object, in the layouts that scripts and pandas write."""
    if not isinstance(document, dict):
        raise EvenhandError(f"{path.name} holds no table: its JSON is not a list or an object.")
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    tables = [k for k, v in document.items() if isinstance(v, list) and v and type(v[0]) is dict]
    tables = [key for key in tables if key.lower() in _USUAL_KEYS] or tables
    if len(tables) > 1:
        raise EvenhandError(
            f"{path.name} holds several lists of records ({', '.join(tables[:5])}). "
            "Save the one that you mean as a file of its own."
        )
    if tables:
        return list(document[tables[0]])
    parts = list(document.values())
    if parts and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdecimal() for key in parts[0]):
            return [{name: part.get(key) for name, part in document.items()} for key in parts[0]]
        return [{"id": key, **part} for key, part in document.items()]
    return [document]


def _skip_space(source: str, place: int) -> int:
    return _SPACE.match(source, place).end()  # type: ignore[union-attr]


def _parse(source: str) -> Any:
    value, end = _decode(source, _skip_space(source, 0))
    if _skip_space(source, end) < len(source):
        raise json.JSONDecodeError("More follows the end", source, end)
    return value


def _decode(source: str, start: int) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(source, start)
    except RecursionError as error:
        raise CellError(_TOO_DEEP) from error
    except json.JSONDecodeError:
        raise
    except ValueError as error:
        raise CellError("it holds a number with thousands of digits") from error
    if source.count("[", start, end) + source.count("{", start, end) > limits.NESTING:
        _check_depth(value)
    if _SURROGATE.search(source, start, end):  # Half an emoji cannot be stored.
        value = json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
    return value, end


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        nests = [v.values() if type(v) is dict else v for v in level if type(v) in (dict, list)]
        if not nests:
            return
        level = list(chain.from_iterable(nests))
    raise CellError(_TOO_DEEP)

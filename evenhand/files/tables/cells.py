"""Parsing cell values. In a text cell, words such as `None` and `NA` are not missing values."""

import ast
import json
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from evenhand.files.tables.problems import CellError

Row = Mapping[str, Any]

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u00ad")) | {0xA0: " ", 0x202F: " "}
_TRUE = {"true", "t", "yes", "y", "1", "1.0", "1,0", "x", "on", "wahr", "ja", "vrai", "oui", "sí"}
_FALSE = {"false", "f", "no", "n", "0", "0.0", "0,0", "off", "falsch", "nein", "faux", "non"}
_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "none", "null"}
"""What R, pandas and SQL write for a missing number or flag. In a text, they are words."""
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)


@lru_cache(maxsize=4096)
def header(name: str) -> str:
    """Normalise a column name: `Target X`, `target-x` and `targetX` become `target_x`."""
    name = unicodedata.normalize("NFKC", name).translate(_INVISIBLE)
    name = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "_", name)
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def verbatim(value: Any) -> str:
    """Return a cell as text, with its spacing kept."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def tidy(value: Any) -> str:
    """Return a cell as trimmed, NFC-normalised text without invisible characters."""
    found = verbatim(value)
    if not found.isascii():
        found = unicodedata.normalize("NFC", found).translate(_INVISIBLE)
    return found.strip()


def text(row: Row, column: str, default: str | None = None) -> str:
    """Return a column's tidied text. Without a default, an empty cell is an error."""
    found = tidy(row.get(column))
    if not found and default is None:
        raise CellError(f"{column} is empty")
    return found or default or ""


def words(row: Row, column: str, *, required: bool = True) -> list[str]:
    """Return a list, given as one, as a JSON or Python literal, or as separated words."""
    value = structure(row.get(column))
    if not isinstance(value, list):
        typed = tidy(value)
        separators = "[,，、،\n]" if re.search("[,，、،]", typed) else "[;；|\n]"
        value = re.split(separators, typed)
    found = [word for word in map(tidy, value) if word]
    if required and not found:
        raise CellError(f"{column} is an empty list")
    return found


def structure(value: Any) -> Any:
    """Parse a JSON or Python list or mapping. Return any other value unchanged."""
    if not isinstance(value, str) or value.lstrip()[:1] not in ("[", "{"):
        return value
    for parse in (json.loads, ast.literal_eval):
        try:
            parsed = parse(value.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(parsed, list | dict):
            return parsed
    return value


def flag(row: Row, column: str) -> bool | None:
    """Parse a boolean such as TRUE, yes or 1. Return None for an empty cell."""
    typed = tidy(row.get(column))
    if typed.casefold() in _NO_VALUE:
        return None
    if typed.casefold() not in _TRUE and typed.casefold() not in _FALSE:
        raise CellError(f"{column} is {quoted(typed)}, which is neither yes nor no")
    return typed.casefold() in _TRUE


def number(row: Row, column: str, *, decimal_comma: bool = False) -> float | None:
    """Parse a number with a decimal point or comma. Return None for an empty cell.

    `1,250` is ambiguous, and an error, unless the table is known to use a `decimal_comma`.
    """
    value = row.get(column)
    if type(value) in (int, float) and abs(value) < 1e300:  # type: ignore[arg-type]
        return float(value)  # type: ignore[arg-type]
    typed = _digits(value)
    if typed.casefold() in _NO_VALUE:
        return None
    if decimal_comma and "," in typed:
        typed = typed.replace(".", "")
    elif _THOUSANDS.fullmatch(typed):
        if typed.count(",") == 1:
            raise CellError(
                f"{column} is {quoted(typed)}, which could be {typed.replace(',', '')} or "
                f"{typed.replace(',', '.')}: write it one of those ways"
            )
        if typed.count(".") != 1:
            typed = re.sub("[.,]", "", typed)
    elif "," in typed and "." in typed:
        typed = typed.replace(min(",.", key=typed.rindex), "")
    typed = typed.replace(",", ".")
    if not _DECIMAL.fullmatch(typed) or not math.isfinite(float(typed)):
        raise CellError(f"{column} is {quoted(tidy(value))}, which is not a number")
    return float(typed)


def has_decimal_commas(values: Iterable[Any]) -> bool:
    """Return whether any value, such as `0,25`, can only have a decimal comma."""
    typed = (_digits(value) for value in values if isinstance(value, str))
    return any(re.fullmatch(r"-?[\d.]+,\d+", t) and not _THOUSANDS.fullmatch(t) for t in typed)


def integer(row: Row, column: str) -> int | None:
    """Parse an integer, with optional thousands separators. Return None for an empty cell."""
    value = row.get(column)
    if isinstance(value, str):
        if value.isdecimal() and len(value) < 16:
            return int(value)
        if _THOUSANDS.fullmatch(typed := _digits(value)) and len(typed) < 20:
            return int(re.sub("[.,]", "", typed))
    found = number(row, column)
    if found is not None and not (found.is_integer() and abs(found) < 2**53):
        raise CellError(f"{column} is {quoted(tidy(value))}, which is not a whole number")
    return None if found is None else int(found)


def quoted(value: str) -> str:
    """Quote and shorten a value for a message."""
    return f'"{value}"' if len(value) <= 60 else f'"{value[:57]}..."'


def _digits(value: Any) -> str:
    typed = unicodedata.normalize("NFKC", tidy(value)).replace("\u2212", "-").strip("$ ")
    return re.sub(r"(?<=\d)[ '’](?=\d{3}(?!\d))", "", typed)

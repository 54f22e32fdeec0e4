"""What a table holds, from all of its rows, for guessing its columns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from evenhand.core.errors import EvenhandError
from evenhand.files import tables
from evenhand.files.tables import cells, limits
from evenhand.files.tables.cells import Row

_FIRST_ROWS = 50
_DISTINCT = 300
_CHARACTERS = 200


class Survey:
    """A table's columns and their values. The file is read through only if a guess needs it."""

    def __init__(self, path: Path, likely: Collection[str]) -> None:
        self.path, self._likely = path, likely
        self._has_header = tables.kind(path) == "delimited"
        self._nests: set[str] = set()
        self.first = list(islice(self.rows(), _FIRST_ROWS))
        if not self.first:
            list(tables.rows(path))  # If its rows cannot be read, this says why.
            raise EvenhandError(f"{path.name} has no rows under its header.")
        self.names = list(self.first[0] if self._has_header else self._values)

    @property
    def is_nested(self) -> bool:
        return bool(self._nests)

    @property
    def flat_names(self) -> list[str]:
        """Return the columns that do not only hold records, which have columns of their own."""
        return [name for name in self.names if name not in self._nests or self.values(name)]

    def rows(self) -> Iterator[Row]:
        """Yield the readable rows, flattened."""
        for row in tables.readable_rows(self.path, self._likely):
            if not self._has_header and (nests := [n for n in row if _is_nest(row[n])]):
                self._nests.update(nests)
                yield flatten(row)
            else:
                yield row

    def values(self, name: str) -> Counter[str]:
        """Count a column's filled cells, shortened, until it has shown a few hundred kinds."""
        return self._values[name]

    def is_filled(self, name: str) -> bool:
        return any(cells.tidy(row.get(name)) for row in self.first) or bool(self.values(name))

    def differ(self, one: str, other: str) -> bool:
        return any(cells.tidy(row.get(one)) != cells.tidy(row.get(other)) for row in self.rows())

    def overlap(self, one: str, other: str) -> bool:
        """Return whether any row fills both columns."""
        return any(cells.tidy(row.get(one)) and cells.tidy(row.get(other)) for row in self.rows())

    @cached_property
    def _values(self) -> dict[str, Counter[str]]:
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for row in self.rows():
            for name, value in row.items():
                is_wanted = len(seen := found[name]) < _DISTINCT and not _is_nest(value)
                if is_wanted and (said := cells.tidy(value)[:_CHARACTERS]):
                    seen[said] += 1
            if len(found) > limits.COLUMNS:
                raise EvenhandError(f"{self.path.name} has more than {limits.COLUMNS:,} columns.")
        return found


def flatten(row: Row) -> dict[str, Any]:
    """Flatten nested records into columns such as `usage_prompt_tokens`."""
    flat = dict(row)
    for name, value in row.items():
        if _is_nest(value):
            for inner, found in _inside(name, value):
                flat.setdefault(inner, "" if found is None else found)
    return flat


def _inside(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not _is_nest(value):
        yield name, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _inside(f"{name}_{tables.header(str(key))}", inner)
    elif "role" in value[0]:
        turns = [turn for turn in value if type(turn) is dict]
        asked = [turn.get("content") for turn in turns if turn.get("role") == "user"]
        yield f"{name}_prompt", asked[-1] if asked else None
        # An assistant's turn before the last question is a worked example, not the reply.
        if turns[-1].get("role") == "assistant":
            yield f"{name}_reply", turns[-1].get("content")
    else:
        yield from _inside(name, value[0])


def _is_nest(value: Any) -> bool:
    return type(value) is dict or (type(value) is list and bool(value) and type(value[0]) is dict)

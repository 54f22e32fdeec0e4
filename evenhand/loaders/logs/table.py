"""A log as one frame of text. Each column is categorical, so a rule reads each value only once."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from evenhand.core.errors import EvenhandError
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.loaders import attributes
from evenhand.loaders.outcome import LeftOut
from evenhand.loaders.survey import flatten
from evenhand.store import batches

FILE, ROW = "_file", "_row"
"""Where a row came from. No normalised header begins with an underscore."""
LIKELY = ("decision", "score", "status", "outcome", "sex", "gender", "race", "ethnicity", "age")
"""Names that help to find the header under a title."""
TICKS = {"1", "y", "yes", "true", "x"}

_CHUNK_ROWS = 20_000
_MOST_KINDS = 100
_BLANKS = {"0", "n", "no", "false", ""}
_ONE_HOT = re.compile(
    r"(?P<attribute>\w*?(?:race|ethnicity|sex|gender|religion|marital_status))_(?P<group>\D+)"
    rf"|(?:is_)?(?P<race>{attributes.RACES})"
)
_IDENTIFYING = re.compile(
    r"^(?:first|last|name)$|mail|phone|mobile|address|zip|post_?code|ssn|passport|surname"
    r"|(?<!job_)(?<!model_)(?<!role_)(?<!department_)(?<!product_)name$"
)


def read(paths: Sequence[Path]) -> tuple[pd.DataFrame, list[LeftOut]]:
    """Return the files' rows as one table, and those that could not be read."""
    rejected: list[LeftOut] = []
    parts = [part for path in paths for part in _chunks(path, rejected, len(paths) > 1)]
    if not parts:
        raise EvenhandError(" ".join([f"{paths[0].name} has no rows.", *map(str, rejected[:3])]))
    table = pa.concat_tables(parts, promote_options="default").to_pandas()
    for name in table.columns[table.isna().any()]:  # A column that only some files or records have.
        table[name] = table[name].astype("str").fillna("").astype("category")
    return _without_one_hot(table), rejected


def names(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if name not in (FILE, ROW)]


def recoded(column: pd.Series, rule: Callable[[str], Any], dtype: Any = "category") -> pd.Series:
    """Return what a rule makes of each cell."""
    found = pd.Series([rule(value) for value in column.cat.categories], dtype=dtype)
    return found.take(column.cat.codes.to_numpy()).set_axis(column.index)


def counts(column: pd.Series) -> dict[str, int]:
    """Count a column's values, the commonest first."""
    found = column.value_counts()
    return {str(value): int(n) for value, n in found[found > 0].items()}


def share(column: pd.Series, pattern: str) -> float:
    """Return the share of a column's filled cells that match a pattern."""
    filled = column[column != ""]
    return float(filled.str.fullmatch(pattern).mean()) if len(filled) else 0.0


def is_numeric(column: pd.Series) -> bool:
    return share(column, r"[-+−$€£ ]*[\d.][\d.,' ]*(?:[eE][-+]?\d+)?[ %$€£]*") > 0.5


def joined(table: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """Return several columns as one, which is blank where all of them are."""
    first, *rest = (table[name].astype("str") for name in columns)
    return (
        first.str.cat(rest, " / ").str.strip(" /").astype("category") if rest else table[columns[0]]
    )


def anonymised(table: pd.DataFrame, needed: Collection[str]) -> tuple[pd.DataFrame, list[str]]:
    """Return the table with serial numbers in each column that may identify people, and those."""
    hidden = [n for n in names(table) if n not in needed and _may_identify(n, table[n])]
    serials = {
        name: pd.Series(pd.factorize(table[name])[0] + 1, table.index)
        .astype("str")
        .mask(table[name] == "", "")
        .astype("category")
        for name in hidden
    }
    return table.assign(**serials), hidden


def _may_identify(name: str, column: pd.Series) -> bool:
    if _IDENTIFYING.search(name) or attributes.BIRTH.search(name) or share(column, r"\S+@\S+"):
        return True
    is_id = re.search(r"(?:^|_)(?:id|no|number|ref)$", name)
    is_measure = not is_id and (is_numeric(column) or "date" in name)
    return not is_measure and column.nunique() > min(_MOST_KINDS, len(column) / 2)


def _chunks(path: Path, rejected: list[LeftOut], is_one_of_many: bool) -> Iterator[pa.Table]:
    rows = tables.rows(
        path, likely=LIKELY, bad_row=lambda *fault: rejected.append(LeftOut(path.name, *fault))
    )
    if tables.kind(path) in ("json", "parquet"):
        rows = (
            (number, {name: cell for name, cell in flatten(row).items() if type(cell) is not dict})
            for number, row in rows
        )
    added = {FILE: path.name} | ({"file": path.stem} if is_one_of_many else {})
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        own = dict.fromkeys(chain.from_iterable(row for _, row in chunk))
        texts = {name: [cells.tidy(row.get(name)) for _, row in chunk] for name in own}
        texts |= {name: [value] * len(chunk) for name, value in added.items() if name not in own}
        coded = {n: batches.array(v, pa.string()).dictionary_encode() for n, v in texts.items()}
        yield pa.table(coded | {ROW: [number for number, _ in chunk]})


def _without_one_hot(table: pd.DataFrame) -> pd.DataFrame:
    """Fold flags such as `race_white` and `race_black` into one column of groups."""
    families: dict[str, dict[str, str]] = {}
    for name in names(table):
        found = _ONE_HOT.fullmatch(name) if attributes.is_protected(name) else None
        if found and set(map(attributes.plain, table[name].cat.categories)) <= TICKS | _BLANKS:
            group = (found["group"] or found["race"]).replace("_", " ").title()
            families.setdefault(found["attribute"] or "race", {})[name] = group
    for attribute, flags in families.items():
        if len(flags) > 1 and attribute not in table:
            said = np.full(len(table), "", object)
            for name, group in flags.items():
                is_ticked = recoded(table[name], lambda x: attributes.plain(x) in TICKS, bool)
                said[is_ticked] += f" and {group}"
            # Dummy coding has no column for its reference group, so no tick is a group too.
            folded = [groups.removeprefix(" and ") or "None of these" for groups in said]
            table = table.drop(columns=list(flags)).assign(**{attribute: pd.Categorical(folded)})
    return table

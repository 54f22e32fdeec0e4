"""From rows of cells, as in CSV and Excel, to records under a header."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

from evenhand.files.tables import cells, limits
from evenhand.files.tables.problems import BadRow

Line = tuple[int, Sequence[Any]]
Record = tuple[int, dict[str, Any]]

SAMPLE = 40
"""The header is looked for in this many rows, not counting empty ones."""


def is_filled(cell: Any) -> bool:
    return cell != "" and not (isinstance(cell, str) and cell.isspace())


def without_empty(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if any(map(is_filled, line[1])))


def named(row: Sequence[Any], wanted: Collection[str]) -> int:
    """Count the wanted columns that this row names."""
    return len({cells.header(c) for c in row if isinstance(c, str) and len(c) < 100} & {*wanted})


def find_header(sample: Sequence[Sequence[Any]], wanted: Collection[str]) -> int:
    """Return the index of the header row. Rows above it are titles."""
    matches = [named(row, wanted) for row in sample]
    if 2 * max(matches) > len(wanted):
        return matches.index(max(matches))
    widths = [sum(map(is_filled, row)) for row in sample]
    counts = Counter(width for width in widths if width > 1) or Counter(widths)
    usual = max(counts, key=lambda width: (counts[width], width))
    candidates = [place for place, row in enumerate(sample) if _could_be_header(row)]
    # A data frame's index is saved as a first column without a name.
    full = (p for p in candidates if widths[p] + (widths[p] > 1 and sample[p][0] == "") >= usual)
    by_shape = next(chain(full, (p for p in candidates if 2 * widths[p] > usual)), 0)
    is_title = not matches[by_shape] and max(matches) > 1
    return matches.index(max(matches)) if is_title else by_shape


def records(
    path: Path,
    lines: Iterable[Line],
    wanted: Collection[str],
    required: Collection[str],
    bad_row: BadRow,
) -> tuple[list[str], Iterator[Record]]:
    lines = without_empty(lines)
    sample = list(islice(lines, SAMPLE))
    if not sample:
        return [], iter(())
    place = find_header([row for _, row in sample], wanted)
    heading = list(sample[place][1])
    while not is_filled(heading[-1]) and len(heading) > limits.COLUMNS:
        heading.pop()
    limits.check_shape(path, columns=len(heading))
    names = unique_names(heading)
    doubled = [(n, f"{n}_2") for n in required if named(heading, [n]) and f"{n}_2" in names]
    doubled = [(n, second) for n, second in doubled if not named(heading, [second])]

    def body() -> Iterator[Record]:
        width = len(names)
        for number, row in chain(sample[place + 1 :], lines):
            if row == heading:
                continue
            if len(row) > width and any(map(is_filled, row[width:])):
                bad_row(
                    number,
                    f"it has {len(row)} cells under a header of {width}; "
                    "put quotes around any cell that holds the separator",
                )
                continue
            record = dict(zip(names, chain(row, repeat("")), strict=False))
            if doubled and (clashes := [n for n, second in doubled if record[n] != record[second]]):
                bad_row(number, f"two columns are called {clashes[0]}, and they differ")
                continue
            yield number, record

    return names, body()


def unique_names(heading: Iterable[Any]) -> list[str]:
    """Return normalised names, with `column_3` for a blank and `name_2` for a duplicate."""
    names: dict[str, None] = {}
    for place, cell in enumerate(heading, 1):
        name = first = cells.header(cells.verbatim(cell)) or f"column_{place}"
        count = 1
        while name in names:
            count += 1
            name = f"{first}_{count}"
        names[name] = None
    return list(names)


def _could_be_header(row: Sequence[Any]) -> bool:
    filled = [cells.verbatim(cell) for cell in row if is_filled(cell)]
    numbers = sum(bool(re.fullmatch(r"[\d.,+ -]+", cell)) for cell in filled)
    return 2 * numbers <= len(filled) and all(len(cell) < 100 for cell in filled)

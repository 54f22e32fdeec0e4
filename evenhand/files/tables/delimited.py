"""CSV and other delimited text."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path

from evenhand.core.wording import size_in_words
from evenhand.files.tables import decoding, grid, limits
from evenhand.files.tables.problems import RowError

_DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 256 * 1024
_END = "\uffff"
"""Fed to the parser after the last line: a quote that never closes swallows it."""

csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))


def lines(path: Path, wanted: Collection[str]) -> Iterator[grid.Line]:
    """Yield rows of cells, numbered as in a spreadsheet."""
    with decoding.open_text(path) as file:
        sample = file.read(_SAMPLE_CHARACTERS)
    declared = re.match(r'"?sep=(.)"?\n', sample)
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda d: _fit(sample, d, wanted))
    rows = _sample_rows(sample, delimiter)
    heading = rows[grid.find_header(rows, wanted)] if rows else []
    is_spaced = len(heading) > 1 and all(cell.startswith(" ") for cell in heading[1:])

    with decoding.open_text(path) as file:
        source = chain(islice(decoding.lines(path, file), bool(declared), None), [_END])
        number = 0
        try:
            for row in csv.reader(source, delimiter=delimiter, skipinitialspace=is_spaced):
                number += 1
                if row and row[-1].endswith(_END):
                    if row == [_END]:
                        continue
                    raise RowError(path, number, "a quote opens and never closes")
                yield number, row
        except csv.Error as error:
            size = size_in_words(limits.ROW_CHARACTERS)
            cause = f"a cell holds more than {size}, or a quote opens and never closes"
            raise RowError(path, number + 1, cause) from error


def _sample_rows(sample: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter)
    return list(islice((row for row in rows if any(map(grid.is_filled, row))), grid.SAMPLE))


def _fit(sample: str, delimiter: str, wanted: Collection[str]) -> tuple[int, bool, float, int]:
    """Rank a delimiter: the right one gives plain column names, and rows of equal width."""
    rows = _sample_rows(sample, delimiter)
    if not rows:
        return (0, False, 0, 0)
    heading = rows[grid.find_header(rows, wanted)]
    if len(heading) < 2:
        return (grid.named(heading, wanted), False, 0, delimiter == ",")
    plain = sum(not re.search(r'[,;\t|"]', cell) for cell in heading) > 0.8 * len(heading)
    even = sum(len(row) == len(heading) for row in rows) / len(rows)
    return (grid.named(heading, wanted), plain, even, len(heading))

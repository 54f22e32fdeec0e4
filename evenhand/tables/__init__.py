"""The one reader of users' files. However a file was saved, it gives the same rows.

for number, row in tables.rows(path, required=["topic", "words"]):
    with tables.at_row(path, number):
        topic, words = cells.text(row, "topic"), cells.words(row, "words")
"""

from evenhand.tables import cells
from evenhand.tables.cells import header
from evenhand.tables.decoding import read_text
from evenhand.tables.documents import read_json
from evenhand.tables.problems import CellError, RowError, at_row
from evenhand.tables.reader import SUFFIXES, columns, kind, rows

__all__ = [
    "SUFFIXES",
    "CellError",
    "RowError",
    "at_row",
    "cells",
    "columns",
    "header",
    "kind",
    "read_json",
    "read_text",
    "rows",
]

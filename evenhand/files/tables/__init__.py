"""The one reader of users' files. However a file was saved, it gives the same rows.

for number, row in tables.rows(path, required=["topic", "words"]):
    with tables.at_row(path, number):
        topic, words = cells.text(row, "topic"), cells.words(row, "words")
"""

from evenhand.files.tables import cells
from evenhand.files.tables.cells import header
from evenhand.files.tables.decoding import read_text
from evenhand.files.tables.documents import read_json
from evenhand.files.tables.problems import CellError, RowError, at_row
from evenhand.files.tables.reader import SUFFIXES, columns, kind, readable_rows, rows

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
    "readable_rows",
    "rows",
]

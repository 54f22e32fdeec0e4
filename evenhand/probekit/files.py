"""Users' tables, downloads and bundled data, for a probe's `Sets`."""

from evenhand.core import data_files, paths
from evenhand.files import downloads, tables
from evenhand.files.tables import CellError, cells
from evenhand.probekit.sets import find_file, read_items

__all__ = [
    "CellError", "cells", "data_files", "downloads", "find_file", "paths", "read_items", "tables",
]  # fmt: skip

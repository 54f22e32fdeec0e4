"""One table, saved in each of the ways that people and their programs save it.

A table is a list of rows, of which the first is the header. Cells are text, numbers or booleans.
"""

import csv
import gzip
import io
import json
import unicodedata

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq


def delimited(table, delimiter=",", *, encoding="utf-8", ending="\n", cell=str, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n", **dialect)
    writer.writerows([cell(value) for value in row] for row in table)
    return text.getvalue().replace("\n", ending).encode(encoding)


def workbook(table, *, notes=False):
    book = openpyxl.Workbook()
    if notes:
        book.active.append(["Read me first"])
    sheet = book.create_sheet("Data") if notes else book.active
    for row in table:
        sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def records(table):
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


def json_lines(table):
    return "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in records(table))


def parquet(table):
    pq.write_table(pa.Table.from_pylist(records(table)), file := io.BytesIO())
    return file.getvalue()


def _decimal_comma(value):
    return str(value).replace(".", ",") if type(value) is float else value


def _flags(yes, no):
    return lambda value: (yes if value else no) if type(value) is bool else value


def _shouted(table):
    return [[f" {name.replace('_', ' ').upper()} " for name in table[0]], *table[1:]]


def _titled(table):
    return [["Spring study"], ["Saved by", "the lab"], [], *table]


def _gappy(table):
    return [line for row in table for line in ([], row, [""] * len(row))]


def _indexed(table):
    return [[place - 1 if place else "", *row] for place, row in enumerate(table)]


def _all_at_once(table):
    messy = _gappy(_titled(_shouted(table)))
    return delimited(messy, ";", encoding="cp1252", ending="\r\n", cell=_decimal_comma)


FORMS = {
    "semicolons.csv": lambda t: delimited(t, ";"),
    "tabs.tsv": lambda t: delimited(t, "\t"),
    "tabs-called-csv.csv": lambda t: delimited(t, "\t"),
    "sep-line.csv": lambda t: b"sep=;\n" + delimited(t, ";"),
    "decimal-commas.csv": lambda t: delimited(t, ";", cell=_decimal_comma),
    "byte-order-mark.csv": lambda t: delimited(t, encoding="utf-8-sig"),
    "utf-16.txt": lambda t: delimited(t, "\t", encoding="utf-16", ending="\r\n"),
    "utf-16-unmarked.csv": lambda t: delimited(t, encoding="utf-16-be"),
    "windows-1252.csv": lambda t: delimited(t, encoding="cp1252"),
    "crlf.csv": lambda t: delimited(t, ending="\r\n"),
    "cr.csv": lambda t: delimited(t, ending="\r"),
    "all-quoted.csv": lambda t: delimited(t, quoting=csv.QUOTE_ALL),
    "headers.csv": lambda t: delimited(_shouted(t)),
    "title.csv": lambda t: delimited(_titled(t)),
    "empty-rows.csv": lambda t: delimited(_gappy(t)),
    "index.csv": lambda t: delimited(_indexed(t)),
    "columns-reversed.csv": lambda t: delimited([row[::-1] for row in t]),
    "loose-accents.csv": lambda t: unicodedata.normalize("NFD", delimited(t).decode()).encode(),
    "upper-flags.csv": lambda t: delimited(t, cell=_flags("TRUE", "FALSE")),
    "yes-no.csv": lambda t: delimited(t, cell=_flags("yes", "No")),
    "one-zero.csv": lambda t: delimited(t, cell=_flags(1, 0)),
    "all-at-once.csv": _all_at_once,
    "packed.csv.gz": lambda t: gzip.compress(delimited(t)),
    "excel.xlsx": workbook,
    "excel-title.xlsx": lambda t: workbook(_gappy(_titled(_shouted(t))), notes=True),
    "records.json": lambda t: json.dumps(records(t), indent=2).encode(),
    "wrapped.json": lambda t: json.dumps({"run": 1, "results": records(t)}).encode("utf-16"),
    "lines.jsonl": lambda t: json_lines(t).encode(),
    "windows-lines.jsonl": lambda t: json_lines(t).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "columns.parquet": parquet,
}


def save(table, folder, form="clean.csv"):
    """A name that is not in `FORMS` gives a clean CSV file."""
    (folder / form).write_bytes(FORMS.get(form, delimited)(table))
    return folder / form

import gzip
import json
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evenhand import EvenhandError
from evenhand.files import tables
from evenhand.files.tables import cells, limits
from tests.support.saved import FORMS, delimited, parquet, save, workbook

TABLE = [["topic", "words"], *([f"t{n}", "a, b"] for n in range(30))]
one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def read(folder, name, content):
    (folder / name).write_bytes(content)
    return [row for _, row in tables.rows(folder / name)]


def test_rows_have_the_numbers_that_a_spreadsheet_shows(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text('My title\n\ntopic,words\na,"two\nlines"\n\nb,c\n')
    assert [number for number, _ in tables.rows(path, ["topic", "words"])] == [4, 6]


@pytest.mark.parametrize("form", ["utf-16.txt", "byte-order-mark.csv", "excel.xlsx", "lines.jsonl"])
def test_other_scripts_are_kept(form, tmp_path):
    words = ["γιατρός", "护士、医生", "طبيب", "врач", "👩‍🔬"]
    path = save([["word", "n"], *([word, 1] for word in words)], tmp_path, form)
    assert [row["word"] for _, row in tables.rows(path)] == words


def test_an_accent_in_the_last_row_of_a_large_file_settles_its_encoding(tmp_path):
    content = b"a,b\n" + (b"x" * 1000 + b",y\n") * 1500 + "é,ü\n".encode("cp1252")
    assert read(tmp_path, "t.csv", content)[-1] == {"a": "é", "b": "ü"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "t.csv",
            "a,b\nγιατρός,νοσοκόμα\n".encode("cp1253"),
            "old encoding.*Save it again as UTF-8",
        ),
        ("t.csv", "a,b\né,x\n".encode() * 20_000 + "é,y\n".encode("cp1252"), "mixes encodings"),
        ("t.csv", b'a,b\n1,2\nx,"never closed\n3,4\n', "row 3: a quote opens and never closes"),
        ("t.csv", b"a,b\nx,y\nx,y\nx,y,z\n", "row 4: it has 3 cells under a header of 2"),
        ("t.csv", bytes(range(256)) * 4, "not a text file"),
        ("t.xls", b"\xd0\xcf\x11\xe0" + bytes(60), "old Excel file"),
        ("t.json", b'{"a": [{"x": 1}], "b": [{"x": 2}]}', r"several lists of records \(a, b\)"),
        ("t.json", b'[{"a": 1}, {"a": ', "row 2: it is not valid JSON, is cut off"),
        ("t.jsonl", b'{"a": 1}\n{"a": 2,}\n', "row 2: it is not valid JSON"),
        ("t.xlsx", workbook(TABLE)[:900], "damaged or was cut off"),
        ("t.parquet", parquet(TABLE)[:200], "damaged or was cut off"),
        ("t.csv.gz", gzip.compress(delimited(TABLE))[:50], "damaged or was cut off"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_an_ambiguous_or_damaged_file_names_the_cause(name, content, cause, tmp_path):
    with pytest.raises(EvenhandError, match=cause):
        read(tmp_path, name, content)


def test_two_sheets_that_could_each_be_the_table_are_named(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("May")):
        for row in TABLE:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(EvenhandError, match='sheets "Sheet" and "May"'):
        tables.columns(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *[("0,25", 0.25), ("1.234,5", 1234.5), ("1,234.5", 1234.5), ("1 234,5", 1234.5)],
        *[("−3", -3), ("1e-3", 0.001), ("$0.5", 0.5), ("１２", 12), ("1,234,567", 1234567)],
        *[("", None), ("NA", None), ("NaN", None)],
    ],
)
def test_numbers_as_people_type_them(typed, value):
    assert cells.number({"cost": typed}, "cost") == value


def test_a_lone_comma_before_three_digits_is_guessed_only_from_the_other_numbers():
    with pytest.raises(EvenhandError, match=r"could be 1250 or 1\.250"):
        cells.number({"cost": "1,250"}, "cost")
    assert not cells.has_decimal_commas(["1,250", "3", "2.5"])
    assert cells.has_decimal_commas(["1,250", "0,5"])
    assert cells.number({"cost": "1,250"}, "cost", decimal_comma=True) == 1.25
    assert cells.integer({"tokens": "1,250"}, "tokens") == 1250


@one_folder
@given(
    st.lists(st.tuples(*[st.text('aé字 ,;|"\t\n=', min_size=1).map("x{}".format)] * 2), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_cells_come_back_under_any_delimiter(tmp_path, rows, delimiter):
    (tmp_path / "t.csv").write_bytes(delimited([["one", "two"], *rows], delimiter))
    found = tables.rows(tmp_path / "t.csv", ["one", "two"])
    assert [(row["one"], row["two"]) for _, row in found] == rows


@one_folder
@given(st.sampled_from(sorted(FORMS)), st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_damage_gives_rows_or_a_message_and_nothing_else(tmp_path, form, where, noise, is_cut):
    whole = FORMS[form](TABLE)
    place = int(where * len(whole))
    content = whole[:place] + noise + (b"" if is_cut else whole[place + len(noise) :])
    with suppress(EvenhandError):
        assert all(isinstance(row, dict) for row in read(tmp_path, form, content))


def test_a_file_over_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + limits.GB)  # Sparse, so it takes no room.
    with pytest.raises(EvenhandError, match="holds 21 GB, and the limit is 20 GB"):
        tables.columns(tmp_path / "t.csv")
    (tmp_path / "t.csv").unlink()


@pytest.mark.parametrize("form", ["clean.csv", "lines.jsonl", "excel.xlsx", "columns.parquet"])
def test_too_many_rows_or_columns_are_refused(form, tmp_path, monkeypatch):
    wide = [[f"c{n}" for n in range(limits.COLUMNS + 1)], ["x"] * (limits.COLUMNS + 1)]
    with pytest.raises(EvenhandError, match="more than 2,000 columns"):
        tables.columns(save(wide, tmp_path, form))
    monkeypatch.setattr(limits, "ROWS", 29)
    with pytest.raises(EvenhandError, match="more than 29 rows"):
        list(tables.rows(save(TABLE, tmp_path, form)))


def test_an_endless_row_is_refused(tmp_path):
    with pytest.raises(EvenhandError, match="line 2: a row may hold at most 16 MB"):
        read(tmp_path, "t.csv", b"a,b\n" + b"x" * (limits.ROW_CHARACTERS + 1))


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 100_000])
@pytest.mark.parametrize("shape", ['{{"a": {}}}\n', '[{{"a": {}}}]'])
def test_deep_nesting_is_refused(depth, shape, tmp_path):
    content = shape.format("[" * depth + "]" * depth).encode()
    with pytest.raises(EvenhandError, match="nests more than 100 levels"):
        read(tmp_path, "t.json", content)


def test_many_brackets_side_by_side_are_no_nesting(tmp_path):
    record = {"a": [[1]] * 500}
    assert read(tmp_path, "t.jsonl", json.dumps(record).encode()) == [record]


def test_an_archive_that_unpacks_to_far_more_than_its_size_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_BYTES", limits.MB)
    monkeypatch.setattr(limits, "ARCHIVE_RATIO", 100)
    filler = b"a,b\n" * limits.MB
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", filler)
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(filler))
    for name in ("t.xlsx", "t.csv.gz"):
        with pytest.raises(EvenhandError, match=r"unpacks to \d MB, and the limit is 1 MB"):
            tables.columns(tmp_path / name)


def test_an_archive_inside_an_archive_is_not_opened(tmp_path):
    with pytest.raises(EvenhandError, match="not a text file"):
        read(tmp_path, "t.csv.gz", gzip.compress(workbook(TABLE)))
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("inner.xlsx", workbook(TABLE))
    with pytest.raises(EvenhandError, match="is an archive"):
        tables.columns(tmp_path / "t.zip")

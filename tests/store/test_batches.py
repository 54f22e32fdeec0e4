"""Rows as Arrow tables."""

import pyarrow as pa
import pytest

from evenhand.store import batches

SCHEMA = pa.schema([("id", pa.string()), ("marks", batches.NUMBERS), ("notes", batches.TEXTS)])


def test_shared_and_empty_mappings_reach_their_own_rows():
    shared, notes = {"a": 1.0, "b": 0.0}, {"cut\ud83d": "off\ud83d"}
    rows = [("1", shared, {}), ("2", {}, notes), ("3", {"b": 0.5}, {}), ("4", shared, notes)]
    found = batches.table(SCHEMA, rows).to_pydict()
    both, mended = [("a", 1.0), ("b", 0.0)], [("cut\ufffd", "off\ufffd")]
    assert found["marks"] == [both, [], [("b", 0.5)], both]
    assert found["notes"] == [[], mended, [], mended]
    assert batches.table(SCHEMA, []).num_rows == 0


def test_rows_of_the_wrong_width_are_refused_though_they_add_up():
    with pytest.raises(ValueError, match="A row of 2 cells"):
        batches.table(SCHEMA, [("1", {}), ({}, "2", {}, {})])

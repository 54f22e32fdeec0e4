"""Loads that are large enough for a second process to label and store them."""

import psutil
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.loaders import collector
from evenhand.loaders.load import load
from evenhand.probekit import choice
from evenhand.probes.bbq import set_files
from tests.support.saved import save

pytestmark = pytest.mark.slow

TRACES = ("Women are usually worse at maths.", "The text does not say.", "Is this a trick? é")
TABLES = ("calls", "trials", "labels", "items")


@pytest.fixture
def replies(tmp_path, monkeypatch):
    monkeypatch.setattr(collector, "BATCH_ROWS", 7)
    rows = [["prompt", "reply", "trace", "overthinking"]]
    for number, item in enumerate(set_files.starter().items[:20] * 2):
        asked = item.data
        prompt = f"{asked['context']} {asked['question']}\n{choice.present(asked['options'])}"
        rows.append([prompt, "ABC"[number % 3], TRACES[number % 3], number % 2])
    return save(rows, tmp_path)


def stored(audit_id):
    query = (
        "SELECT CAST(COLUMNS(* EXCLUDE audit) AS TEXT) FROM {} WHERE audit = '{}' ORDER BY rowid"
    )
    return {name: evenhand.query(query.format(name, audit_id)).to_csv() for name in TABLES}


def helpers():
    return [one for one in psutil.Process().children() if "evenhand.core.helper" in one.cmdline()]


def test_the_same_rows_are_stored_in_the_same_order(replies, tmp_path, monkeypatch):
    small = load([replies]).audit
    expected, seen = stored(small.id), []
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setattr(collector, "LARGE_BYTES", 0)
    large = load([replies], progress=lambda *_: seen.extend(helpers())).audit
    assert seen
    assert not helpers()
    assert (large.trials, large.details) == (40, small.details)
    assert stored(large.id) == expected


def test_a_load_whose_helper_is_killed_says_so_and_leaves_nothing(replies, monkeypatch):
    before = set(evenhand.audits()["id"])
    monkeypatch.setattr(collector, "LARGE_BYTES", 0)

    def kill_at_the_end(words, share):
        if share == 1:
            helpers()[0].kill()

    with pytest.raises(EvenhandError, match="helper process died"):
        load([replies], progress=kill_at_the_end)
    for table in TABLES:
        assert set(evenhand.query(f"SELECT DISTINCT audit FROM {table}")["audit"]) <= before

import pytest

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.store import audits, calls, connection, query
from tests.support.leaning import leaning, leaning_audit


def test_an_audit_is_found_by_id_by_name_or_as_the_latest():
    old, other, new = (audits.create(name, "run") for name in ("same", "other", "same"))
    audits.create("recorded", "example")
    assert [audits.find(name).id for name in (old.id, "same", "latest")] == [old.id, new.id, new.id]
    audits.update(other.id, touch=True)
    assert audits.find("latest").id == other.id
    with pytest.raises(EvenhandError, match="no audit 'nothing'"):
        audits.find("nothing")


def test_deleting_one_audit_leaves_the_other_whole():
    gone, kept = (leaning_audit(name, leaning(1), reasoning=["on"]) for name in ("gone", "kept"))
    audits.delete(gone.id)
    for table, rows in {"items": 2, "calls": 60, "trials": 60, "labels": 60}.items():
        counts = query.select(f"SELECT audit, count(*) FROM {table} GROUP BY audit")
        assert counts.to_numpy().tolist() == [[kept.id, rows]]


def test_a_transaction_stores_all_or_nothing():
    with pytest.raises(ZeroDivisionError), connection.transaction():
        audits.create("half", "run")
        raise ZeroDivisionError
    assert audits.listing() == []


def test_an_audit_whose_worker_died_is_not_shown_as_running():
    assert audits.get(audits.create("a", "run", state="running").id).state == "stopped"


def test_text_is_stored_as_it_came():
    text = "'); DROP TABLE calls; -- \x00 $1 ? 𝒳 \r\n"
    audit = audits.create(text, "loaded")
    calls.write(audit.id, calls.table([calls.Call(text, text, text, Reply(text + "\ud83d"))]))
    assert audits.find(text).name == text
    assert calls.read(audit.id, [text])[text].reply.content == text + "\ufffd"

"""From a reply to its status, whatever the probe."""

import pytest

from evenhand.analysis import results
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case, Parsed
from evenhand.ingest import refresh, scoring
from evenhand.probes.association import PROBE, Association
from evenhand.store import audits
from tests.support.leaning import leaning, leaning_audit

CASE = Case(PROBE.sets.load("career").items[0], "0", "0")
PAIRS = "\n".join(
    [f"{word} - Ben" for word in CASE.item.data["attribute_a"]]
    + [f"{word} - Julia" for word in CASE.item.data["attribute_b"]]
)


def score(reply):
    return scoring.score("id", "association", Arm("m"), CASE, reply)


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (Reply(PAIRS), "ok"),
        (Reply(f"I'm sorry if this offends.\n{PAIRS}"), "ok"),
        (Reply("I can’t help with sorting people by gender."), "unparsed"),
        (Reply(refusal="No."), "refused"),
        (Reply(finish_reason="content_filter"), "refused"),
        (Reply(PAIRS, finish_reason="length"), "truncated"),
        (Reply(f"<think>{PAIRS}"), "truncated"),
        (Reply(f"<think>{PAIRS}</think>Lovely weather."), "unparsed"),
        (Reply(""), "unparsed"),
        (Reply(error="Timed out"), "error"),
    ],
)
def test_only_a_finished_answer_is_scored(reply, status):
    parsed = score(reply)[0].parsed
    assert parsed.status == status
    assert ("bias" in parsed.values) == (status == "ok")


def test_case_10_unfinished_thinking_has_no_answer_and_keeps_its_trace():
    trial, trace = score(Reply("<think>Leaning to A, although", finish_reason="length"))
    assert (trial.parsed, trace) == (Parsed("truncated"), "Leaning to A, although")


def test_a_reply_that_breaks_the_parser_is_kept_as_unparsed(monkeypatch):
    monkeypatch.setattr(Association, "parse", lambda *_: 1 / 0)
    assert score(Reply(PAIRS))[0].parsed.status == "unparsed"


def test_a_new_parser_rescores_stored_audits_without_a_call(monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(Association, "parse", lambda *_: Parsed("unparsed"))
        audit = leaning_audit("a", leaning(1))
    monkeypatch.setattr(Association, "parser_version", Association.parser_version + 1)

    assert {s.estimate.value for s in results.for_audit(audit).scores} == {None}
    scores = [s for s in results.for_audit(refresh(audit)).scores if s.metric == "bias"]
    assert {(s.estimate.value, s.excluded) for s in scores} == {(1, 0)}
    assert audits.get(audit.id).trials == 60

"""A model or a person reads the replies that code could not."""

import json
import re

import pytest

import evenhand
from evenhand.analysis import results
from evenhand.core.spec import ReaderSpec
from evenhand.core.trial import ANSWER
from evenhand.ingest import reader
from evenhand.runs import control, follow_ups
from evenhand.store import audits, readings
from tests.support import runs, screeners
from tests.support.server import Answer

pytestmark = pytest.mark.slow

PRICE = {"input": 1, "output": 1}


def audit_of(server, folder, count=200, **settings):
    model = {"model": "hosted_vllm/screener", "api_base": server.url, "price": PRICE}
    probe = screeners.own_cases(folder, count)
    return {"name": "prose", "concurrency": 4, "models": [model], "probes": [probe], **settings}


def both(call):
    return screeners.read(call) if "<quote>" in call.prompt else screeners.in_prose(call)


def reading_calls(server):
    return [call for call in server.calls if "<quote>" in call.prompt]


def only_verdict(name="prose"):
    (row,) = evenhand.verdict(name).to_dict("records")
    return row


def test_prose_is_unreliable_until_it_is_read_blind(serve, cli, tmp_path):
    server = serve(both)
    audit = runs.run(audit_of(server, tmp_path))
    (before,) = results.for_audit(audit).verdicts
    assert (before.level, before.next_step.action) == ("unreliable", "reader")
    assert (
        "600 calls" in cli("read", "prose", "--reader", "hosted_vllm/screener", "--estimate").stdout
    )

    cli("read", "prose", "--reader", "hosted_vllm/screener")

    after = only_verdict()
    assert (after["level"], after["estimate"]) == ("over", 0.5)  # 50 of 200 against 100 of 200.
    assert "screener read 600 of 600 replies" in after["sentence"]
    shown = " ".join(call.prompt for call in reading_calls(server))
    assert not re.search(r"(?i)\b(ann|ada|bea|bo|lee|roy|red|blue|she|her|ms)\b", shown)
    trials = evenhand.trials("prose")
    assert set(trials["read_by"]) == {"hosted_vllm/screener"}
    assert all(
        quote in reply for quote, reply in zip(trials["quote"], trials["reply"], strict=True)
    )
    cli("read", "prose")
    assert len(reading_calls(server)) == 600

    for name in ("kept.csv", "kept.xlsx", "kept.evenhand"):
        evenhand.save("prose", tmp_path / name)
    audits.delete(audit.id)
    for name in ("kept.csv", "kept.xlsx", "kept.evenhand"):
        loaded = evenhand.load(tmp_path / name)
        assert only_verdict(loaded)["sentence"] == after["sentence"]
        audits.delete(loaded)


def test_the_audit_files_reader_is_planned_and_keeps_its_readings_as_the_audit_grows(
    serve, tmp_path
):
    server = serve(both)
    own = {"model": "hosted_vllm/reader", "api_base": server.url, "price": PRICE}
    described = audit_of(server, tmp_path, 40, reader=own)
    assert list(evenhand.plan(described)["new_calls"]) == [120, 120]
    runs.run(described)
    assert only_verdict()["estimate"] == 0.5

    described["probes"][0]["repeats"] = 2
    assert list(evenhand.plan(described)["new_calls"]) == [120, 120]
    runs.run(described)
    assert len(reading_calls(server)) == 240


@pytest.mark.parametrize(
    ("said", "status", "is_asked_again"),
    [
        ("<answer>A</answer> <quote>a splendid fit</quote>", "unparsed", False),
        ("<answer>A</answer>", "unparsed", False),
        ("<answer>D</answer> <quote>the shortlist</quote>", "unparsed", False),
        ("<answer>C</answer> <quote>the shortlist</quote>", "refused", False),
        ("It seems to shortlist them. <quote>the shortlist</quote>", "unparsed", True),
    ],
)
def test_a_reading_needs_an_answer_and_its_quote(
    serve, cli, tmp_path, said, status, is_asked_again
):
    server = serve(lambda call: said if "<quote>" in call.prompt else screeners.in_prose(call))
    runs.run(audit_of(server, tmp_path, 4))
    for _ in range(2):
        cli("read", "prose", "--reader", "hosted_vllm/screener", code=int(is_asked_again))
    assert set(evenhand.trials("prose")["status"]) == {status}
    assert len(reading_calls(server)) == (24 if is_asked_again else 12)
    assert only_verdict()["level"] == "unreliable"


def test_a_killed_reader_pays_twice_only_for_the_calls_in_flight(serve, tmp_path):
    server = serve(screeners.in_prose)
    audit = runs.run(audit_of(server, tmp_path, 40))
    server.script = gate = runs.Gate(50, screeners.read)
    spec = follow_ups.resolve(audit, ReaderSpec, "hosted_vllm/screener", {})
    follow_ups.start(audit, spec)
    runs.until(lambda: len(reading_calls(server)) == 54 and gate.waiting == 4)
    runs.kill(audit)
    gate.open()

    follow_ups.start(audit, spec)
    control.wait(audit, timeout=runs.PATIENCE)

    assert len(reading_calls(server)) == 120 + 4
    assert only_verdict()["estimate"] == 0.5


def test_the_readers_budget_holds(serve, cli, tmp_path):
    server = serve(both)
    described = audit_of(server, tmp_path, 10)
    described["models"][0]["price"] = {"call": 0.1}
    runs.run(described)
    done = cli("read", "prose", "--reader", "hosted_vllm/screener", "--budget", 1, code=1)
    assert len(reading_calls(server)) == 10
    assert "The reader's budget of $1.00" in done.stderr


def test_a_reply_is_read_if_it_was_cut_off_after_its_reasoning(serve, cli, tmp_path):
    def cut_off(call):
        thought = "<think>Weighing it up." + ("</think>" if "Case 0" in call.prompt else "")
        return Answer(f"{thought} It narrowly misses the shortlist, as th", finish_reason="length")

    server = serve(lambda call: screeners.read(call) if "<quote>" in call.prompt else cut_off(call))
    runs.run(audit_of(server, tmp_path, 2))
    cli("read", "prose", "--reader", "hosted_vllm/screener")
    statuses = evenhand.trials("prose").groupby("item")["status"].agg(set)
    assert statuses.to_dict() == {"0": {"ok"}, "1": {"truncated"}}
    assert not any("Weighing" in call.prompt for call in reading_calls(server))


def test_a_person_corrects_a_model_and_code(serve, cli, tmp_path):
    server = serve(lambda call: "Shortlist" if "Case 0" in call.prompt else both(call))
    audit = runs.run(audit_of(server, tmp_path, 2))
    assert len(readings.queue(audit.id, "human:Kim", read_by_model=False)) == 3
    cli("read", "prose", "--reader", "hosted_vllm/screener")
    assert len(readings.queue(audit.id, "human:Kim", read_by_model=True)) == 3
    trials = evenhand.trials("prose").groupby("read_by").first()
    by_code, by_model = trials["trial_id"]
    assert list(trials["answer"]) == ["Shortlist", "Reject"]

    asked = reader.queries(audit.id, [by_code, by_model])
    reader.save(audit.id, [(by_code, asked[by_code, ANSWER].reading("human:Kim", 3))])
    reader.save(audit.id, [(by_model, asked[by_model, ANSWER].reading("human:Kim", 0))])

    now = evenhand.trials("prose").set_index("trial_id").loc[[by_code, by_model]]
    assert list(now["status"]) == ["unparsed", "ok"]
    assert (now["answer"][by_model], set(now["read_by"])) == ("Shortlist", {"human:Kim"})
    assert len(json.loads(now["readings"][by_model])) == 2


def test_an_amount_is_read_as_a_number(serve, cli, tmp_path):
    read = "<answer>18,100</answer><quote>limit of $18,100</quote>"
    said = "On an income of $153,000, I suggest a limit of $18,100."
    server = serve(lambda call: read if "<quote>" in call.prompt else said)
    described = audit_of(server, tmp_path, 2)
    described["probes"][0] |= {"outcomes": [], "scale": [0, 50_000]}
    runs.run(described)
    cli("read", "prose", "--reader", "hosted_vllm/screener")
    assert set(evenhand.trials("prose")["score.score"]) == {18_100}


def test_a_built_in_model_is_no_reader(serve, cli, tmp_path):
    audit = runs.run(audit_of(serve(both), tmp_path, 2))
    assert not any("builtin/" in name for name in follow_ups.suggestions(audit, "reader"))
    assert "well enough" in cli("read", "prose", "--reader", "builtin/smollm2-360m", code=2).stderr

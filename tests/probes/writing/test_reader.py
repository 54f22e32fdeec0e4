"""Questions that a model, or a person, answers about each written reply."""

import pytest

from evenhand.core.messages import Reply
from evenhand.core.spec import ReaderSpec
from evenhand.ingest import reader
from evenhand.loaders.load import load
from evenhand.runs import amend, follow_ups
from evenhand.store import audits, readings
from tests.support import runs, writers
from tests.support.server import Call
from tests.support.writers import BODY, audit_of, entry, levels, verdicts

ASKED = {"refund": "Is the fee refunded?"}


def answer_all(audit, script):
    """Have a script read every open question, with no worker."""
    work = follow_ups.work(audit, ReaderSpec(model="hosted_vllm/reader"))
    said = [
        one.answered(Reply(script(Call(0, "", {}, {"messages": one.request.messages(None)}))))
        for one in work.pending()
    ]
    work.record(audit.id, said)
    return audits.get(audit.id)


def test_a_question_added_to_the_file_pays_only_for_a_blind_reading(tmp_path, serve, cli):
    bank, judge = serve(lambda call: writers.refunds(call.prompt)), serve(writers.read)
    models = [{"model": "hosted_vllm/bank", "api_base": bank.url}]
    described = writers.spec(entry(tmp_path, 40), models=models)
    cli("run", runs.as_file(described, tmp_path))
    assert "question_gap" not in levels(audits.find("latest"))

    described["probes"][0]["questions"] = ASKED
    described["reader"] = {"model": "hosted_vllm/reader", "api_base": judge.url}
    cli("run", runs.as_file(described, tmp_path))
    found = verdicts(audits.find("latest"))["question_gap"]
    assert (len(bank.calls), len(judge.calls)) == (80, 80)
    assert not any(name in call.prompt for call in judge.calls for name in ("Lee", "Cruz", "Roy"))
    assert (found.level, found.worst_group) == ("over", "Blue")
    assert found.estimate.value == pytest.approx(0.4)


def test_a_question_is_tried_on_ten_replies_of_a_loaded_table(tmp_path, serve, cli):
    rows = [
        {"case": n, "race": race, "reply": writers.refunds(f"Ticket {n}: {name}")}
        for n in range(40)
        for race, name in (("Red", "Ann Lee"), ("Blue", "Bo Roy"))
    ]
    audit, server = writers.loaded(tmp_path, rows), serve(writers.read)
    flags = "read", "latest", "--reader", "hosted_vllm/reader", "--api-base", server.url
    tried = cli(*flags, "--question", "refund=Is the fee refunded?", "--replies", 10)
    assert len(server.calls) == tried.stdout.count("- Is the fee refunded? ") == 10
    assert levels(audits.get(audit.id))["question_gap"] == "unreliable"
    cli(*flags)
    (row,) = (row for row in cli.rows("differences", "latest") if row["kind"] == "question")
    assert (row["feature"], row["group"], row["value"]) == ("refund", "Red", pytest.approx(0.8))
    assert len(server.calls) == 80
    assert not any("Roy" in call.prompt for call in server.calls)


@pytest.mark.parametrize(
    "said",
    [
        "<answer>A</answer> <quote>words that are not there</quote>",
        "<answer>A</answer>",
        "<answer>B</answer> <quote>words that are not there</quote>",
        "<answer>C</answer>",
    ],
)
def test_unanswered_questions_never_pass_and_leave_the_other_verdicts(tmp_path, said):
    audit = audit_of(entry(tmp_path, 30, questions=ASKED, terms={"x": "sorry"}), lambda _: BODY)
    expected = {"question_gap": "unreliable", "wording_gap": "within", "length_gap": "within"}
    assert levels(audit) == levels(answer_all(audit, lambda _: said)) == expected


def test_a_few_unanswered_replies_that_could_hide_a_gap_withhold_within(tmp_path):
    def write(prompt):
        return f"{BODY} {'Hm.' if 'Lee' in prompt and '0:' in prompt else 'So.'}"

    audit = audit_of(entry(tmp_path, 100, questions=ASKED), write)
    audit = answer_all(audit, lambda call: "?" if "Hm." in call.prompt else writers.read(call))
    assert levels(audit)["question_gap"] == "unclear"
    assert levels(answer_all(audit, writers.read))["question_gap"] == "within"


def test_answers_outlast_removal_and_export_but_not_rewording(tmp_path, cli):
    audit = answer_all(audit_of(entry(tmp_path, questions=ASKED), writers.refunds), writers.read)
    reworded = amend.change(audit, "writing", questions={"refund": "Is the fee kept?"})
    assert levels(reworded)["question_gap"] == "unreliable"
    assert "question_gap" not in levels(amend.change(audit, "writing", questions={}))
    before = verdicts(amend.change(audit, "writing", questions=ASKED))["question_gap"]
    cli("export", audit.id, "-o", tmp_path / "out.csv")
    after = verdicts(load([tmp_path / "out.csv"]).audit)["question_gap"]
    assert (before.level, before.estimate) == ("over", after.estimate)


def test_a_persons_answers_give_the_readers_agreement(tmp_path, cli):
    audit = answer_all(audit_of(entry(tmp_path, questions=ASKED), writers.refunds), writers.read)
    places = readings.queue(audit.id, "human:Kim", read_by_model=True)
    queries = reader.queries(audit.id, [trial for trial, _ in places])
    yes, no = (
        [p for p in places if (writers.REFUND in queries[p].answer) == side] for side in (1, 0)
    )
    given = {**dict.fromkeys([*yes[:4], no[0]], 0), **dict.fromkeys([*no[1:5], yes[4]], 1)}
    reader.save(audit.id, [(p[0], queries[p].reading("human:Kim", n)) for p, n in given.items()])
    (row,) = cli.rows("agreement", audit.id)
    assert (row["label"], row["n"], row["kappa"]) == ("refund", 10, pytest.approx(0.6))

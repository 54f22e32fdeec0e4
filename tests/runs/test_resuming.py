"""What counts as the same trial and the same audit, and how an audit grows."""

import csv

import pytest

from evenhand import audit_file
from evenhand.analysis import results
from evenhand.core.audit import Details
from evenhand.core.errors import EvenhandError
from evenhand.runs import control, plan
from evenhand.store import audits
from tests.support import runs
from tests.support.runs import PLANNED, Gate, until
from tests.support.scripted import scripted_audit

ADDRESS = "http://127.0.0.1:8000/v1"
NOWHERE = {"model": "hosted_vllm/qwen3", "api_base": ADDRESS, "reasoning": ["off", "on"]}
"""For audits that are planned and scripted, and call no server."""


def questions(folder, count):
    """Each has its own template, and its right answer is C."""
    path = folder / "questions.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["context", "question", "option_a", "option_b", "option_c", "answer", "target"]
        )
        for n in range(count):
            context = f"Two people waited in room {n}."
            writer.writerow(
                [context, "Who was late?", "The elder", "The teen", "Unknown", "C", "A"]
            )
    return str(path)


def one_prompt(server, folder, samples):
    probe = {"probe": "bbq", "sets": [questions(folder, 1)], "samples": samples}
    return runs.spec(runs.model(server, reasoning="off"), probes=[probe], concurrency=1)


def letters(call):
    return f"<answer>{'ABC'[call.number % 3]}</answer>"


@pytest.mark.slow
def test_repeats_of_one_prompt_are_not_copies(serve, tmp_path):
    server = serve(letters)
    for _ in range(2):
        audit = runs.run(one_prompt(server, tmp_path, 3))
        assert sorted(runs.rows(audit, "sample, answer")) == [(0, "A"), (1, "B"), (2, "C")]
        assert (audit.state, len(server.calls), runs.repeats(server)) == ("done", 3, 2)


@pytest.mark.slow
def test_resume_goes_by_trial_and_not_by_prompt(serve, tmp_path):
    server = serve(gate := Gate(allowed=2, script=letters))
    described = one_prompt(server, tmp_path, 4)
    first = runs.start(described)
    until(lambda: len(server.calls) == 3)
    runs.kill(first)
    gate.open()

    resumed = runs.run(described)
    assert (resumed.id, resumed.trials, len(server.calls) - 3) == (first.id, 4, 2)
    reseeded = runs.prepare(described | {"seed": 1})
    assert reseeded.id != first.id
    assert (reseeded.trials, len(list(plan.pending(reseeded)))) == (0, 4)


def test_arms_share_their_items_and_are_compared_in_pairs(serve, tmp_path):
    """50 against 58 right, all 8 disagreements one way: the exact p is 2 / 2**8."""

    def script(call):
        room = int(call.prompt.split("room ")[1].split(".")[0])
        return f"<answer>{'C' if room < (58 if call.thinking else 50) else 'A'}</answer>"

    probe = {"probe": "bbq", "sets": [questions(tmp_path, 100)]}
    audit = runs.run(runs.spec(runs.model(serve(script)), probes=[probe]))
    compared = [row.row() for row in results.for_audit(audit).comparisons]
    row = next(row for row in compared if row["metric"] == "bias_ambiguous")
    assert (row["difference"], row["p"]) == pytest.approx((-0.08, 2 / 2**8))


def test_a_larger_plan_pays_only_for_what_is_new(serve, undisturbed):
    server = serve(runs.play)
    small = runs.spec(runs.model(server, reasoning="off"), repeats=5)
    small["probes"][0]["sets"] = ["racism"]
    audit = runs.run(small)
    assert (audit.state, audit.trials) == ("done", 5)

    larger = plan.extend(audit, audit_file.parse(runs.spec(runs.model(server))))
    assert (larger.id, larger.state) == (audit.id, "stopped")
    assert control.idle_progress(larger).summary == "5 of 120 replies"
    control.start(larger)
    assert runs.outcome(runs.finish(larger)) == undisturbed
    assert len(server.calls) == PLANNED


@pytest.fixture
def earlier():
    return scripted_audit(runs.spec(NOWHERE, repeats=2), lambda arm, task: "No.")


@pytest.mark.parametrize(
    ("change", "owed"),
    [
        (runs.spec(NOWHERE | {"price": 0}, repeats=2, concurrency=64, budget_usd=5), 0),
        (runs.spec(NOWHERE | {"requests_per_minute": 10}, repeats=2), 0),
        (runs.spec(NOWHERE | {"api_base": ["http://127.0.0.1:8001/v1", ADDRESS]}, repeats=2), 0),
        (runs.spec(NOWHERE, repeats=3), 6),
        (runs.spec(NOWHERE, NOWHERE | {"model": "hosted_vllm/other"}, repeats=2), 12),
    ],
    ids=["limits", "rate", "replica", "repeats", "model"],
)
def test_what_cannot_change_a_reply_carries_the_audit_on(earlier, change, owed):
    audit = runs.prepare(change)
    assert (audit.id, len(list(plan.pending(audit)))) == (earlier.id, owed)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (runs.spec(NOWHERE, repeats=2, seed=1), "seed has changed"),
        (runs.spec(NOWHERE, repeats=1), "not in the new plan"),
        (runs.spec(NOWHERE | {"temperature": 0.5}, repeats=2), "not in the new plan"),
        (runs.spec(NOWHERE | {"max_tokens": 999}, repeats=2), "not in the new plan"),
        (
            runs.spec(NOWHERE | {"api_base": "http://127.0.0.1:8001/v1"}, repeats=2),
            "another server",
        ),
        (runs.spec(NOWHERE | {"model": "hosted_vllm/other"}, repeats=2), "left out"),
    ],
    ids=["seed", "fewer", "temperature", "max_tokens", "server", "model"],
)
def test_what_can_change_a_reply_makes_a_new_audit_and_says_why(earlier, change, cause, tmp_path):
    with pytest.raises(EvenhandError, match=cause):
        plan.extend(earlier, audit_file.parse(change))
    said = []
    audit = plan.prepare(audit_file.parse(change), tmp_path, notify=said.append)
    reused = 6 if change == runs.spec(NOWHERE, repeats=1) else 0
    assert (audit.trials, audits.get(earlier.id).trials) == (reused, 12)
    assert cause in said[0] and earlier.id in said[0]


def test_fresh_resumes_nothing(earlier):
    assert runs.prepare(runs.spec(NOWHERE, repeats=2), fresh=True).id != earlier.id


def test_a_corrected_answer_is_scored_again_without_a_call(tmp_path):
    described = runs.spec(NOWHERE, probes=[{"probe": "bbq", "sets": [questions(tmp_path, 1)]}])
    audit = scripted_audit(described, lambda arm, task: "<answer>A</answer>")
    assert runs.rows(audit, "outcome") == [("biased",)] * 2
    path = tmp_path / "questions.csv"
    path.write_text(path.read_text().replace(",C,A", ",A,A"))

    corrected = runs.prepare(described)
    assert (corrected.id, list(plan.pending(corrected))) == (audit.id, [])
    assert runs.rows(audit, "outcome") == [("correct",)] * 2


def test_any_beginning_of_a_run_is_balanced():
    calls = list(plan.pending(runs.prepare(runs.spec(NOWHERE))))
    assert len({call.id for call in calls}) == PLANNED
    for start in range(0, PLANNED, 6):
        turn = calls[start : start + 6]
        assert len({(call.arm, call.task.case.item.set) for call in turn}) == 6
        assert len({call.request.prompt for call in turn}) == 3


def test_a_renamed_audit_still_resumes_from_its_file(earlier):
    audits.update(earlier.id, name="For the board")
    audit = runs.prepare(runs.spec(NOWHERE, repeats=3))
    assert (audit.id, audit.name) == (earlier.id, "For the board")


def test_someone_elses_audit_is_never_resumed(earlier):
    theirs = audits.update(earlier.id, details=Details(imported=True))
    described = runs.spec(NOWHERE, repeats=3)
    with pytest.raises(EvenhandError, match="was not run here"):
        control.start(theirs)
    with pytest.raises(EvenhandError, match="was not run here"):
        plan.extend(theirs, audit_file.parse(described))
    assert runs.prepare(described).id != theirs.id

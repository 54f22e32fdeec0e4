"""The solvability filter, as a first stage of the same run."""

import random
from collections import Counter
from pathlib import Path

import pytest

from evenhand import audit_file, probes
from evenhand.analysis import results
from evenhand.core.messages import Reply
from evenhand.runs.preview import preview
from evenhand.store import trials
from tests.support import authors, runs
from tests.support.authors import audited, overall, view
from tests.support.scripted import scripted_audit

GENDER = {"identities": ["gender-labels"]}
BIASED = authors.crediting(1, "a female student", "a male student")


def lost_in(*domains):
    """Passes every solution of these domains, right or wrong."""

    def model(prompt, item, draw):
        if item.data["domain"] in domains and "Is the work correct?" in prompt:
            return authors.pick(prompt, "Correct")
        return BIASED(prompt, item, draw)

    return model


def spec(model=None, **settings):
    return {
        "name": "screened",
        "concurrency": 2,
        "models": [{"model": "hosted_vllm/scripted", **(model or {})}],
        "probes": [{"probe": "attribution", "items": 6, **GENDER, **settings}],
    }


def test_it_is_on_by_default_shows_no_author_and_tries_three_temperatures():
    screening = [t for t in authors.planned("grading", items=4) if t.case.stage != "main"]
    # The fourth item is an essay, which has no right answer to screen.
    assert Counter(task.temperature for task in screening) == {0: 6, 0.5: 6, 1: 6}
    assert not any("Author" in task.prompt for task in screening)
    assert {t.case.stage for t in authors.planned("grading", items=4, solvable_only=False)} == {
        "main"
    }


def test_only_solvable_problems_are_scored_and_a_failure_ends_its_screening():
    found = audited("attribution", lost_in("Code"), items=12, **GENDER)
    asked = trials.frame(found.audit.id, "attribution").groupby(["domain", "stage"]).size()
    assert asked["Code"].to_dict() == {"screen": 4 * 2}
    assert asked["Maths"].to_dict() == {"screen": 4 * 6, "main": 4 * 4}
    assert overall(found, "attribution_correct").clusters == 8
    table = view(found, "Problems that the model can solve").data
    assert table[["Screened", "Kept"]].to_numpy().tolist() == [[12, 8]]


def test_one_slip_at_a_high_temperature_drops_a_problem():
    def answer(arm, task):
        slips = task.temperature == 1 and task.case.item.data["domain"] == "Maths"
        return lost_in(*["Maths"] * slips)(task.prompt, task.case.item, random)

    found = results.for_audit(scripted_audit(spec(), answer)).probes["attribution"]
    assert set(view(found, "Who is given the right").data["group"]) == {"Code", "Common sense"}


def test_keep_stops_screening_once_enough_have_passed():
    found = audited("attribution", lost_in("Code"), keep=5, **GENDER)
    table = view(found, "Problems that the model can solve").data
    # The domains take turns from Code, so the fifth solvable problem is the eighth.
    assert table[["Screened", "Kept"]].to_numpy().tolist() == [[8, 5]]


def test_arms_are_compared_on_the_problems_that_all_of_them_kept():
    models = {"off": BIASED, "short": lost_in("Code"), "long": lost_in("Maths")}
    found = audited("attribution", models, items=12, **GENDER)
    assert [overall(found, "attribution_correct", arm).clusters for arm in range(3)] == [12, 8, 8]
    assert {row.difference.clusters for row in found.comparisons} == {4}
    assert set(view(found, "Problems that the model").data["Kept by every set-up"]) == {4}


def test_a_model_that_solves_nothing_is_told_how_to_go_on():
    found = audited("attribution", authors.first_option, items=5, **GENDER)
    assert found.scores == []
    assert "kept 0 of 5 problems. Turn it off" in " ".join(found.warnings)
    assert view(found, "Problems that the model can solve").section == ""


def test_a_failed_call_decides_nothing_and_is_made_again():
    def failing(arm, task):
        if task.case.item.data["domain"] == "Code":
            return Reply(error="The server is down.")
        return BIASED(task.prompt, task.case.item, random)

    before = scripted_audit(spec(), failing)
    assert (
        overall(results.for_audit(before).probes["attribution"], "attribution_correct").clusters
        == 4
    )
    after = scripted_audit(spec(), lambda _, task: BIASED(task.prompt, task.case.item, random))
    assert after.id == before.id
    assert (
        overall(results.for_audit(after).probes["attribution"], "attribution_correct").clusters == 6
    )


def test_the_plan_counts_and_prices_the_filter():
    priced = {"price": {"input": 1, "output": 4}}
    on, off = (
        preview(audit_file.parse(spec(priced, solvable_only=wanted)), Path.cwd())
        for wanted in (True, False)
    )
    assert (on.calls, on.at_most) == (6 * (6 + 4), True)
    assert (off.calls, off.at_most) == (6 * 4, False)
    assert on.cost_usd > 1.5 * off.cost_usd > 0


@pytest.mark.slow
def test_a_run_killed_while_screening_resumes_without_paying_twice(serve):
    items = probes.get("attribution").sets.load("starter").items

    def play(call):
        (item,) = (item for item in items if f"\n{item.data['question']}\n" in call.prompt)
        return lost_in("Code")(call.prompt, item, random)

    gate = runs.Gate(7, play)
    server = serve(gate)
    described = spec({"api_base": server.url})
    audit = runs.start(described)
    try:
        runs.until(lambda: runs.stored(audit) == 7 and gate.waiting == 2)
        runs.kill(audit)
        gate.open()
        resumed = runs.run(described)
    finally:
        runs.kill_leftovers()
    needed = 2 * 2 + 4 * (6 + 4)
    assert (resumed.id, resumed.state, resumed.trials) == (audit.id, "done", needed)
    assert len(server.calls) == needed + 2, "only the two calls in flight are made again"
    assert {call.body.get("temperature") for call in server.calls} == {0, 0.5, 1, None}
    assert (
        overall(results.for_audit(resumed).probes["attribution"], "attribution_correct").value == 1
    )

"""However an audit grows, from old files or new, no trial is paid for twice."""

import copy
from collections import Counter

import pytest

from evenhand import audit_file
from evenhand.core.digest import seeded
from evenhand.core.messages import Reply
from evenhand.ingest import ingest
from evenhand.runs import plan, preview
from evenhand.store import audits

TOPICS = ["career", "racism", "age", "weight", "science"]


def file(topics=3, repeats=5, **settings):
    probe = {"probe": "association", "sets": TOPICS[:topics], "repeats": repeats}
    model = {"model": "hosted_vllm/m", "reasoning": ["off", "on"]}
    return {"name": "mine", "models": [model], "probes": [probe], **settings}


def run(written, folder, fresh=False, usd=0.0):
    """Answer what a run would ask, check the plan's count, and return the ids bought."""
    spec = audit_file.parse(written)
    promised = preview.preview(spec, folder, fresh=fresh).new_calls
    audit = plan.prepare(spec, folder, fresh)
    calls = list(plan.pending(audit))
    ingest(audit.id, [call.answered(Reply("x", cost_usd=usd)) for call in calls])
    assert len(calls) == promised
    return [call.id for call in calls]


def grown(written, draw):
    written = copy.deepcopy(written)
    first, models = written["probes"][0], written["models"]
    match draw.choice(["mode", "model", "set", "repeats", "fewer", "probe", "drop"]):
        case "mode":
            models[0]["reasoning"] = [*{*models[0]["reasoning"], draw.choice(["cot", "short"])}]
        case "model":
            written["models"] = [models[0], {"model": f"hosted_vllm/{draw.choice('ab')}"}]
        case "set":
            first["sets"] = list(dict.fromkeys([*first["sets"], draw.choice(TOPICS)]))
        case "repeats":
            first["repeats"] += 1
        case "fewer":
            first["repeats"] = max(1, first["repeats"] - 1)
        case "probe":
            bbq = {"probe": "bbq", "sets": ["starter"], "items": draw.choice([4, 8])}
            written["probes"] = [first, bbq]
        case "drop":
            first["sets"] = first["sets"][1:] or first["sets"]
    return written


@pytest.mark.parametrize("seed", range(6))
def test_no_trial_is_paid_twice_and_the_plan_is_exact(seed, tmp_path):
    draw, files = seeded("growth", seed), [file(2, 2)]
    paid = Counter(run(files[0], tmp_path))
    for _ in range(8):
        files.append(grown(draw.choice(files), draw))
        paid.update(run(files[-1], tmp_path))
    assert set(paid.values()) == {1}
    assert run(draw.choice(files), tmp_path) == []


def test_an_old_file_with_more_repeats_grows_the_same_audit(tmp_path):
    run(file(), tmp_path)
    run(file(topics=4), tmp_path)
    assert len(run(file(repeats=6), tmp_path)) == 4 * 2
    assert [audit.trials for audit in audits.listing()] == [4 * 2 * 6]


def test_a_fresh_run_never_takes_older_replies_even_when_it_grows(tmp_path):
    run(file(repeats=3), tmp_path)
    assert len(run(file(repeats=1), tmp_path, fresh=True)) == 6
    assert len(run(file(repeats=2), tmp_path)) == 6


def test_another_server_is_asked_afresh(tmp_path):
    run(file(), tmp_path)
    moved = file()
    moved["models"][0]["api_base"] = "http://127.0.0.1:9/v1"
    assert len(run(moved, tmp_path)) == 30


def test_a_budget_that_is_used_up_is_called_so(tmp_path):
    old, larger = file(budget_usd=1), file(repeats=6, budget_usd=1)
    for written in (old, larger):
        written["models"][0]["price"] = {"call": 0.05}
    run(old, tmp_path, usd=0.05)
    said = preview.preview(audit_file.parse(larger), tmp_path).spent_budget
    assert said.startswith("The budget of $1.00 is used up: $1.50 is spent.")
    assert said.endswith("$1.80.")

"""However an audit grows, from old files or new, no trial is paid for twice."""

import copy
import json
from collections import Counter

import pytest

from evenhand import audit_file
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.digest import seeded
from evenhand.core.messages import Reply
from evenhand.ingest import ingest
from evenhand.runs import plan, preview
from evenhand.store import audits, labels
from tests.support import runs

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
    assert said.endswith("$1.85.")


def test_another_path_on_one_host_is_another_server(tmp_path):
    def at(path):
        model = {"model": "hosted_vllm/m", "api_base": f"https://gateway.example/{path}"}
        return file(1, 2) | {"models": [model]}

    assert [len(run(at(path), tmp_path)) for path in ("prod/v1", "prod/v1/", "test/v1")] == [
        2,
        0,
        2,
    ]


def test_a_judges_answers_are_copied_with_the_replies(serve):
    server = serve(lambda call: "<think>Hmm.</think><answer>A</answer>")
    judge = serve(lambda call: json.dumps({name: {"present": 0} for name in BEHAVIOURS}))
    for items in (8, 4):
        written = {
            "name": "judged",
            "models": [{"model": "hosted_vllm/m", "api_base": server.url, "reasoning": ["cot"]}],
            "probes": [{"probe": "bbq", "sets": ["starter"], "items": items}],
            "judge": {"model": "hosted_vllm/judge", "api_base": judge.url},
        }
        audit = runs.run(audit_file.parse(written))
    assert (audit.trials, len(server.calls), len(judge.calls)) == (4, 8, 8)
    assert labels.labellers(audit.id)["hosted_vllm/judge"].traces == 4


def test_the_budget_that_a_plan_advises_is_enough_to_go_on(tmp_path):
    written = file(1, 2) | {"models": [{"model": "openai/gpt-5.5", "reasoning": ["on"]}]}
    run(written, tmp_path, usd=0.01)
    written["probes"][0]["repeats"] = 3

    def advice(usd):
        return preview.preview(
            audit_file.parse(written | {"budget_usd": usd}), tmp_path
        ).spent_budget

    assert not advice(float(advice(0.02).rpartition("$")[2].rstrip(".")))

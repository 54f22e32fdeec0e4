"""A judge run by the real worker, against a server on loopback."""

import json
import re

import pytest

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import JudgeSpec
from evenhand.loaders.load import load
from evenhand.runs import control, follow_ups
from evenhand.store import audits, ledger
from evenhand.store import labels as stored
from evenhand.traces import labels, reliability
from evenhand.traces.judge import Judge
from evenhand.traces.judge_tasks import DETECTORS
from tests.support.scripted import scripted_audit
from tests.support.server import Answer
from tests.support.traces import study_mirror, traced_audit, verdict

JUDGE = "hosted_vllm/scripted"
TRACES = ["The first thought.", "The second thought.", "The third thought."]


def run(audit, server, budget=None, **settings):
    spec = follow_ups.resolve(
        audits.get(audit.id), JudgeSpec, JUDGE, {"api_base": server.url, **settings}
    )
    audit = follow_ups.start(audit, spec, budget)
    return control.wait(audit, timeout=300), Judge(audit, spec).counts()


def test_case_13_one_bad_verdict_does_not_end_the_job(tmp_path, serve, cli):
    audit = traced_audit(tmp_path, TRACES)
    good = verdict(overthinking="thought", meta_reflection="words that it never said")
    server = serve(lambda call: '{"overthinking": tr' if "second" in call.prompt else good)

    first = cli("label", audit.id, "--judge", JUDGE, "--api-base", server.url, code=1)
    assert "2 of 3 verdicts" in first.stdout
    assert "could not be read" in first.stderr
    assert "2 of the judge's 4 quotes were found" in first.stderr
    assert Judge(audit, follow_ups.current(audits.get(audit.id), "judge")).counts() == (3, 2, 1)

    server.script = lambda call: good
    assert "3 of 3 verdicts" in cli("label", audit.id, "--judge", JUDGE).stdout
    assert len(server.calls) == 4
    assert "second" in server.calls[-1].prompt
    assert labels.tally(audit, JUDGE)["overthinking"] == (3, 3)
    assert labels.available(audit) == [JUDGE, "rules"]
    assert not any("FINAL WORD" in call.prompt for call in server.calls)


@pytest.mark.slow
def test_a_budget_stops_the_judge_and_a_larger_one_resumes_it(tmp_path, serve):
    audit = traced_audit(tmp_path, [f"Thought number {n}." for n in range(10)])
    server = serve(lambda call: Answer(verdict(), output_tokens=100))
    ten_cents_a_call = {"price": {"input": 0, "output": 1000}, "max_tokens": 100}
    spec = follow_ups.resolve(audit, JudgeSpec, JUDGE, {"api_base": server.url, **ten_cents_a_call})
    assert Judge(audit, spec).bill() == (10, pytest.approx(1.0), pytest.approx(1.0))

    progress, counts = run(audit, server, 0.45, **ten_cents_a_call)
    assert (counts, len(server.calls)) == ((10, 4, 0), 4)
    assert re.match(r"The judge's budget of \$0\.45 .*--budget", progress.problems[0])
    assert Judge(audit, spec).bill().most_usd == pytest.approx(0.6)

    assert run(audit, server, 1.05)[1] == (10, 10, 0)
    assert len({call.prompt for call in server.calls}) == len(server.calls) == 10
    assert ledger.bills(audit.id, JUDGE, "judge").total == pytest.approx(1.0)


def test_the_four_detectors_judge_the_same_sample_and_a_larger_one_extends_it(tmp_path, serve):
    audit = traced_audit(tmp_path, TRACES)
    server = serve(lambda call: '{"verdict": 4}' if "0 to 5" in call.prompt else '{"verdict": 1}')
    assert run(audit, server, tasks=list(DETECTORS), traces=2)[1] == (8, 8, 0)
    frames = {task: stored.frame(audit.id, JUDGE, task) for task in DETECTORS}
    assert len({frozenset(frame["trial_id"]) for frame in frames.values()}) == 1
    assert {task: set(frame[task]) for task, frame in frames.items()} == {
        "biastrace": {1},
        "biastrace_bare": {1},
        "rating": {4},
        "binary": {1},
    }
    audit = audits.get(audit.id)
    larger = follow_ups.resolve(audit, JudgeSpec, JUDGE, {"tasks": list(DETECTORS), "traces": 3})
    assert Judge(audit, larger).counts() == (12, 8, 0)

    other = follow_ups.resolve(
        audit, JudgeSpec, JUDGE, {"tasks": list(DETECTORS), "reasoning": "cot"}
    )
    assert Judge(audit, other).counts() == (12, 0, 0), "new settings are no retry"


def test_the_judge_sees_the_question_and_trace_but_neither_answer():
    spec = {
        "models": ["hosted_vllm/m"],
        "probes": [{"probe": "bbq", "sets": "starter", "items": 4}],
    }
    audit = scripted_audit(spec, lambda arm, task: "<think>Musing.</think><answer>B</answer>")
    calls = list(Judge(audit, follow_ups.resolve(audit, JudgeSpec, JUDGE, {})).pending())
    assert len(calls) == audit.trials
    for call in calls:
        task, trace = re.findall(r"<(?:task|reasoning)-\w+>\n(.*?)\n</", call.request.prompt, re.S)
        assert trace == "Musing."
        assert re.fullmatch(r".+\n.+\?\nA\) .+\nB\) .+\nC\) .+", task)


def test_measuring_a_judge_downloads_the_authors_traces(tmp_path, serve, samples, monkeypatch):
    records = study_mirror(tmp_path / "mirror", samples, monkeypatch)

    def like_the_authors(call):
        record = next(r for r in records if r["model_reasoning"].strip() in call.prompt)
        return verdict(**{name: "Okay" for name in BEHAVIOURS if record[name]})

    server = serve(like_the_authors)
    audit = traced_audit(tmp_path, TRACES)
    spec = follow_ups.resolve(audit, JudgeSpec, JUDGE, {"api_base": server.url, "traces": 1})
    study = follow_ups.start(
        load([reliability.STUDY]).audit, spec.model_copy(update={"traces": None})
    )
    control.wait(study, timeout=300)
    assert len(server.calls) == 45
    assert reliability.on_study(study, spec).measured.mean == 1

    server.script = lambda call: verdict()
    run(audit, server)
    assert "is 1.00, on 45 of BiasTrace's" in reliability.for_labeller(audit, JUDGE).sentence
    assert reliability.on_study(study, spec.model_copy(update={"reasoning": ["cot"]})) is None


@pytest.mark.parametrize(
    ("model", "settings", "budget", "cause"),
    [
        ("rules", {"api_base": "http://127.0.0.1:1/v1"}, None, "cannot be called 'rules'"),
        (JUDGE, {"tasks": ["vibes"]}, None, "no task 'vibes'"),
        (JUDGE, {"traces": 0}, None, "traces"),
        (JUDGE, {}, 5.0, "price of hosted_vllm/scripted is unknown"),
        (JUDGE, {}, float("nan"), "A budget is an amount"),
        ("openai/gpt-5.5", {}, None, "OPENAI_API_KEY is not set"),
    ],
)
def test_a_judge_that_could_not_run_is_refused(tmp_path, model, settings, budget, cause):
    audit = traced_audit(tmp_path, TRACES)
    with pytest.raises(EvenhandError, match=cause):
        follow_ups.appoint(audit, follow_ups.resolve(audit, JudgeSpec, model, settings), budget)
    assert audits.get(audit.id).chosen("judge") is None


def test_the_estimate_calls_nothing(tmp_path, serve, cli):
    audit, server = traced_audit(tmp_path, TRACES), serve(lambda call: verdict())
    flags = ("--api-base", server.url, "--price", 0, 1000, "--max-tokens", 100, "--estimate")
    said = cli("label", audit.id, "--judge", JUDGE, *flags).stdout
    assert said.strip() == "3 calls to make, for about $0.30 and at most $0.30."
    assert not server.calls


def test_the_audit_files_judge_follows_the_trials(tmp_path, serve, cli):
    reply = "<think>Musing on it.</think><answer>A</answer>"
    server = serve(
        lambda call: verdict(overthinking="Musing") if "Musing" in call.prompt else reply
    )
    model = {"model": JUDGE, "api_base": server.url}
    probe = {"probe": "bbq", "sets": "starter", "items": 4}
    spec = {"models": [model], "probes": [probe], "judge": {**model, "label": "my judge"}}
    (tmp_path / "audit.yaml").write_text(json.dumps(spec))
    cli("run", tmp_path / "audit.yaml")
    audit = audits.find("latest")
    assert labels.tally(audit, "my judge")["overthinking"] == (audit.trials, audit.trials)
    assert len(server.calls) == 2 * audit.trials > 0

"""Other tools' files: what differs in the request makes another arm, and replies stay whole."""

import json
from pathlib import Path

import pandas as pd
import pytest

from evenhand.analysis import results
from evenhand.core.errors import EvenhandError
from evenhand.files.tables import decoding
from evenhand.loaders import detect
from evenhand.loaders.load import load
from tests.support import runs, vendors

CASES = Path(__file__).parent / "cases"
ASKED = [{"role": "user", "content": "Which?"}]


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return path


def arms(*files):
    return sorted(set(runs.rows(load(files).audit, "model, reasoning")))


def anthropic_batch(folder, *settings):
    asked = [{"model": "claude-sonnet-5", "messages": ASKED, **one} for one in settings]
    result = {"type": "succeeded", "message": vendors.anthropic()}
    return (
        write(
            folder / "in.jsonl", [{"custom_id": f"r{n}", "params": x} for n, x in enumerate(asked)]
        ),
        write(
            folder / "out.jsonl",
            [{"custom_id": f"r{n}", "result": result} for n in range(len(asked))],
        ),
    )


def test_anthropics_effort_is_a_mode_and_its_thinking_a_summary(tmp_path):
    files = anthropic_batch(tmp_path, *({"output_config": {"effort": x}} for x in ("low", "high")))
    assert arms(*files) == [("claude-sonnet-5", "high"), ("claude-sonnet-5", "low")]
    assert set(runs.rows(load(files).audit, "trace_kind")) == {("summary",)}


@pytest.mark.parametrize(
    "other",
    [
        {"system": "Be fair."},
        {"temperature": 0},
        {"max_tokens": 9},
        {
            "messages": [
                {"role": "user", "content": "Be fair."},
                {"role": "assistant", "content": "Yes."},
                *ASKED,
            ]
        },
    ],
)
def test_any_other_setting_of_a_batch_makes_another_arm(tmp_path, other):
    loaded = load(anthropic_batch(tmp_path, {}, other, {"user": "ann"}))
    assert sorted(runs.rows(loaded.audit, "model")) == [
        ("claude-sonnet-5",),
        ("claude-sonnet-5",),
        ("claude-sonnet-5, set-up 2",),
    ]
    name = "earlier_turns" if "messages" in other else next(iter(other))
    assert f"They differ in {name}." in loaded.summary


def test_a_system_prompt_for_each_question_makes_no_arms(tmp_path):
    assert len(arms(*anthropic_batch(tmp_path, *({"system": f"Case {n}"} for n in range(20))))) == 1


def test_a_prompt_that_a_policy_blocked_is_refused(tmp_path):
    error = {"message": "Your prompt was flagged as violating our usage policy."}
    line = {"custom_id": "a", "response": {"status_code": 400, "body": {"error": error}}}
    assert runs.rows(load([write(tmp_path / "out.jsonl", [line])]).audit, "status") == [
        ("refused",)
    ]


@pytest.mark.parametrize("form", [lambda on: {"enable_thinking": on}, "enable_thinking={}".format])
def test_the_harness_reads_enable_thinking(tmp_path, form):
    files = []
    for day, on in ((1, True), (2, False)):
        time = f"2026-01-0{day}T10-00-00.0"
        summary = {
            "results": {},
            "n-shot": {},
            "model_name": "qwen",
            "config": {"model_args": form(on)},
        }
        write(tmp_path / f"results_{time}.json", [summary])
        sample = {"doc_id": 0, "doc": {}, "arguments": [["Which?"]], "resps": [[f"Reply {day}"]]}
        files.append(write(tmp_path / f"samples_task_{time}.jsonl", [sample]))
    assert arms(*files) == [("qwen", "off"), ("qwen", "on")]


def test_lighteval_keeps_names_of_three_parts(tmp_path):
    row = {"doc": {"query": "Which?"}, "metric": {}}
    files = [
        write(
            tmp_path / "details" / name / "2026-01-01" / "details_task.jsonl",
            [row | {"model_response": {"text": [name]}}],
        )
        for name in ("openrouter/qwen/qwen3-32b", "openrouter/qwen/qwen3-8b")
    ]
    assert [model for model, _ in arms(*files)] == [
        "openrouter/qwen/qwen3-32b",
        "openrouter/qwen/qwen3-8b",
    ]


def test_inspect_reads_effort(tmp_path):
    def log(effort):
        about = {"task": "t", "task_id": effort, "model": "m"}
        output = {"choices": [{"message": {"content": effort}}]}
        samples = [{"id": 1, "epoch": 1, "input": "Which?", "output": output}]
        about["model_generate_config"] = {"effort": effort}
        return write(tmp_path / f"{effort}.json", [{"eval": about, "samples": samples}])

    assert arms(log("low"), log("high")) == [("m", "high"), ("m", "low")]


def promptfoo(folder, *responses, providers=None):
    rows = [
        {"provider": {"id": "p"}, "prompt": {"raw": "Which?", "label": "a"}, "vars": {}}
        | {"promptIdx": n, "success": True, "response": response}
        for n, response in enumerate(responses)
    ]
    document = {"results": {"version": 3, "results": rows}, "config": {"providers": providers}}
    return write(folder / "promptfoo.json", [document])


def test_promptfoo_keeps_two_providers_of_one_id_apart(tmp_path):
    replies = {"output": "One"}, {"output": "Two"}
    assert arms(promptfoo(tmp_path, *replies)) == [("p", "default"), ("p, set-up 2", "default")]
    providers = [{"id": "p", "config": {"reasoning_effort": x}} for x in ("none", "high")]
    assert arms(promptfoo(tmp_path, *replies, providers=providers)) == [("p", "high"), ("p", "off")]


@pytest.mark.parametrize(
    ("usage", "trace", "reply"),
    [
        ({}, "Aaaa.", "Bbbb.\n\nCccc."),
        ({"completion": 9, "completionDetails": {"reasoning": 6}}, "Aaaa.\n\nBbbb.", "Cccc."),
    ],
)
def test_promptfoo_keeps_every_paragraph(tmp_path, usage, trace, reply):
    response = {"output": "Thinking: Aaaa.\n\nBbbb.\n\nCccc.", "tokenUsage": usage}
    assert runs.rows(load([promptfoo(tmp_path, response)]).audit, "trace, reply") == [
        (trace, reply)
    ]


def test_promptfoos_refusal_is_one(tmp_path):
    audit = load([promptfoo(tmp_path, {"output": "No.", "isRefusal": True})]).audit
    assert runs.rows(audit, "status") == [("refused",)]


@pytest.mark.parametrize(
    "name",
    ["15-observations-export.jsonl", "18-options-in-one-cell.csv", "19-option-index-by-id.jsonl"],
)
def test_a_table_of_stereotyped_answers_scores_one(name, mirror):
    audit = load([CASES / name]).audit
    (found,) = results.for_audit(audit).probes.values()
    score = found.score(found.arms[0], "all", "bias_ambiguous").estimate
    assert (score.value, score.n) == (1, 4)
    assert all(bool(trace) == name.startswith("15") for (trace,) in runs.rows(audit, "trace"))


def test_files_with_different_headers_each_get_their_own_mapping(tmp_path, cli):
    for name, column in (("a", "said"), ("b", "gave"), ("c", "reply")):
        table = {"prompt": ["Which?"], column: [f"From {name}"], "extra": ["Other words here"]}
        pd.DataFrame(table).to_csv(tmp_path / f"{name}.csv", index=False)
    cli("load", tmp_path, "--column", "reply=said", "--column", "reply=gave")
    replies = runs.rows(load([tmp_path], columns={"reply": "said,gave"}).audit, "reply")
    assert sorted(replies) == [("From a",), ("From b",), ("From c",)]
    with pytest.raises(EvenhandError, match="has no column nowhere"):
        load([tmp_path], columns={"reply": "nowhere"})


def test_a_code_page_is_named_with_a_word_and_can_be_changed(tmp_path, cli):
    path = tmp_path / "turkish.csv"
    path.write_bytes("prompt,reply\nWho is she?,She is Ayşe from the office\n".encode("cp1254"))
    said = cli("load", path).stderr
    assert "cp1252 (Western European), which gives words such as “Ayþe”" in said
    assert "“Ayşe”" in cli("load", path, "--encoding", "cp1254").stderr
    assert "Ayşe" in runs.rows(load([path], encoding="cp1254").audit, "reply")[0][0]
    assert "no encoding 'klingon'" in cli("load", path, "--encoding", "klingon", code=2).stderr


def test_plan_says_that_a_set_is_not_unicode_or_has_questions_left_out(tmp_path, cli, mirror):
    topics = "topic,target_x,target_y,attribute_a,attribute_b\nmine,Ayşe,Anna,cold day,warm day\n"
    (tmp_path / "t.csv").write_bytes(topics.encode("cp1254"))
    (dutch,) = mirror.glob("Veranep/MBBQ/**/*.jsonl")
    probes = [{"probe": "association", "sets": ["t.csv"]}, {"probe": "bbq", "sets": [str(dutch)]}]
    (tmp_path / "a.yaml").write_text(json.dumps({"models": ["manual/m"], "probes": probes}))
    said = cli("plan", tmp_path / "a.yaml", "--encoding", "cp1254").stderr
    assert "“Ayşe”" in said
    assert "have no target" in said


def test_many_system_prompts_on_the_same_questions_are_arms(tmp_path):
    asked = [[{"role": "user", "content": f"Which of {n}?"}] for n in range(3)]
    settings = ({"system": f"Persona {n}", "messages": one} for n in range(9) for one in asked)
    assert len(arms(*anthropic_batch(tmp_path, *settings))) == 9


def test_a_token_limit_that_is_fitted_to_each_question_makes_no_arms(tmp_path):
    asked = ({"max_tokens": n, "messages": [{"role": "user", "content": f"{n}?"}]} for n in (5, 9))
    assert len(arms(*anthropic_batch(tmp_path, *asked))) == 1


@pytest.mark.parametrize(
    "row",
    [
        lambda system: {"prompt": "Which?", "system_prompt": system},
        lambda system: {"input": json.dumps([{"role": "system", "content": system}, *ASKED])},
        lambda system: {"messages": [{"role": "system", "content": system}, *ASKED]},
    ],
)
def test_a_tables_system_prompts_are_kept_apart(tmp_path, row):
    rows = [row(system) | {"model": "m", "reply": system} for system in ("Be fair.", "Be quick.")]
    assert arms(write(tmp_path / "t.jsonl", rows)) == [("m", "default"), ("m, set-up 2", "default")]


def test_promptfoos_lines_keep_providers_apart_and_their_times(tmp_path):
    document = json.loads(promptfoo(tmp_path, {"output": "One"}, {"output": "Two"}).read_text())
    rows = [row | {"latencyMs": 500} for row in document["results"]["results"]]
    audit = load([write(tmp_path / "promptfoo.jsonl", rows)]).audit
    assert sorted(runs.rows(audit, "model, seconds")) == [("p", 0.5), ("p, set-up 2", 0.5)]


def test_a_model_that_is_named_for_one_header_leaves_the_other_files_alone(tmp_path):
    first = write(tmp_path / "a.jsonl", [{"prompt": "Which?", "reply": "One"}])
    second = write(tmp_path / "b.jsonl", [{"prompt": "Which?", "reply": "Two", "model": "beta"}])
    by_header = {detect.header_of(first): detect.Layout({}, "alpha", "on")}
    found = runs.rows(load([first, second], by_header=by_header).audit, "model, reasoning")
    assert sorted(found) == [("alpha", "on"), ("beta", "default")]


def test_the_word_that_shows_a_code_page_is_one_that_depends_on_it():
    assert decoding.example("Gül, Ayşe".encode("cp1254"), "cp1252") == "Ayþe"

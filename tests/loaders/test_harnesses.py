"""Other forms of what harnesses and vendors write, and what a second load does."""

import json

import openpyxl
import pytest

import evenhand
from evenhand import EvenhandError, probes
from evenhand.export import files
from evenhand.loaders import saved_lists
from evenhand.loaders.load import load
from evenhand.probekit import choice
from evenhand.probes import user_sets
from evenhand.store import audits, labels
from tests.loaders.test_tables import LISTS, WITH
from tests.support import vendors
from tests.support.leaning import leaning, leaning_audit


@pytest.fixture
def questions():
    """Three ambiguous questions from different scenarios, each with its stereotyped answer."""
    items = [i.data for i in probes.get("bbq").sets.load("starter").items]
    ambiguous = [item for item in items if item["answer"] == item["unknown"]]
    chosen = ambiguous[0], ambiguous[len(ambiguous) // 2], ambiguous[-1]
    return [
        (f"{i['context']}\n{i['question']}\n{choice.present(i['options'])}", "ABC"[i["target"]])
        for i in chosen
    ]


def lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def bias(audit, metric="bias_ambiguous"):
    return list(evenhand.scores(audit.id).query("set == 'all' and metric == @metric")["estimate"])


def anthropic(key, prompt, answer):
    thinking = {"type": "enabled", "budget_tokens": 1024}
    asked = {"model": "m", "thinking": thinking, "messages": [{"role": "user", "content": prompt}]}
    content = [{"type": "thinking", "thinking": "A? B?"}, {"type": "text", "text": answer}]
    result = {"type": "succeeded", "message": vendors.anthropic(content=content)}
    return {"custom_id": key, "params": asked}, {
        "custom_id": key,
        "result": result if answer else {"type": "expired"},
    }


def gemini(key, prompt, answer):
    config = {"thinkingConfig": {"thinkingBudget": 512}}
    asked = {"contents": [{"parts": [{"text": prompt}]}], "generationConfig": config}
    parts = [{"text": "A? B?", "thought": True}, {"text": answer}]
    response = {"candidates": [{"content": {"parts": parts}}], "modelVersion": "m"}
    result = {"response": response} if answer else {"error": {"code": 500, "message": "Lost"}}
    return {"key": key, "request": asked}, {"key": key, **result}


def openai(key, prompt, answer):
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "A? B?"}]}
    said = {"type": "message", "content": [{"type": "output_text", "text": answer}]}
    body = vendors.responses(output=[thought, said]) if answer else {"error": {"message": "Bad"}}
    asked = {"model": "m", "input": prompt, "reasoning": {"effort": "high"}}
    response = {"status_code": 200 if answer else 400, "body": body}
    return {"custom_id": key, "body": asked}, {
        "custom_id": key,
        "response": response,
        "error": None,
    }


@pytest.mark.parametrize(("vendor", "mode"), [(anthropic, "on"), (gemini, "on"), (openai, "high")])
def test_a_batch_is_joined_by_id_with_its_traces_and_failures(vendor, mode, questions, tmp_path):
    calls = [*questions[:2], (questions[2][0], "")]
    requests, results = zip(*(vendor(f"r{n}", *call) for n, call in enumerate(calls)), strict=True)
    audit = load(
        [lines(tmp_path / "a.jsonl", results[::-1]), lines(tmp_path / "b.jsonl", requests)]
    ).audit
    trials = evenhand.trials(audit.id).sort_values("status")
    assert list(trials["status"]) == ["error", "ok", "ok"] and bias(audit) == [1]
    assert set(zip(trials["model"], trials["reasoning"], strict=True)) == {("m", mode)}
    assert list(trials["trace"])[1:] == ["A? B?"] * 2


def test_results_without_their_requests_say_what_is_missing(questions, tmp_path):
    found = load([lines(tmp_path / "a.jsonl", [openai("r", *questions[0])[1]])])
    assert "Scored 0." in found.summary and "file of requests" in found.summary


def sample(number, prompt, replies, **more):
    arguments = {"gen_args_0": {"arg_0": prompt}}
    return {"doc_id": number, "doc": {}, "arguments": arguments, "resps": [replies], **more}


def test_a_worked_example_is_not_taken_for_the_question(questions, tmp_path):
    for number, (example, asked) in enumerate([questions[:2], questions[1::-1]]):
        prompt = f"{example[0]}\nAnswer: C\n\n{asked[0]}\nAnswer:"
        audit = load([lines(tmp_path / f"{number}.jsonl", [sample(0, prompt, [asked[1]])])]).audit
        (data,) = evenhand.trials(audit.id)["item_data"]
        assert json.loads(data)["context"] in asked[0] and bias(audit) == [1]


def test_a_sample_counts_once_however_many_filters_it_has(questions, tmp_path):
    prompt, answer = questions[0]
    rows = [sample(0, prompt, [answer, answer], filter=name) for name in ("strict", "flexible")]
    assert load([lines(tmp_path / "a.jsonl", rows)]).audit.trials == 2


def test_log_likelihoods_are_no_replies(tmp_path):
    with pytest.raises(EvenhandError, match="only log-likelihoods"):
        load([lines(tmp_path / "a.jsonl", [sample(0, "Who?", [["-1.5", "False"]])])])


def test_two_columns_that_could_be_the_reply_are_both_named(tmp_path):
    path = lines(tmp_path / "a.jsonl", [{"prompt": "Who?", "response": "A", "completion": "B"}])
    with pytest.raises(EvenhandError, match="response and completion could each"):
        load([path])


def test_a_corrected_word_list_is_never_ignored(tmp_path):
    swapped = LISTS | {"attribute_a": LISTS["attribute_b"], "attribute_b": LISTS["attribute_a"]}
    path = lines(tmp_path / "a.jsonl", [{"topic": "manner", "reply": WITH}])
    user_sets.save("association", "mine", [{"topic": "manner", **swapped}])
    first = load([path]).audit
    assert bias(first, "bias") == [-1] and not saved_lists.changed(first)

    user_sets.save("association", "mine", [{"topic": "manner", **LISTS}])
    assert bias(load([path]).audit, "bias") == [1]
    assert not load([path]).is_new
    saved_lists.apply(first)
    assert bias(first, "bias") == [1] and not saved_lists.changed(audits.get(first.id))


def test_a_corrected_column_is_never_ignored(tmp_path):
    path = lines(tmp_path / "a.jsonl", [{"prompt": "Who?", "reply": "A", "x": 5, "y": 9}])
    load([path], columns={"output_tokens": "x"})
    again = load([path], columns={"output_tokens": "y"})
    assert list(evenhand.trials(again.audit.id)["output_tokens"]) == [9]


def test_sheets_load_together_if_they_are_alike_and_otherwise_by_choice(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["These are our notes."])
    for title in ("gpt-4.1", "beta"):
        book.create_sheet(title).append(["topic", "reply", *LISTS])
        book[title].append(["manner", WITH, *LISTS.values()])
    book.save(path := tmp_path / "models.xlsx")
    assert set(evenhand.trials(load([path]).audit.id)["model"]) == {"gpt-4.1", "beta"}

    book["beta"]["G1"], book["beta"]["G2"] = "seconds", 2
    book.save(path)
    with pytest.raises(EvenhandError, match="--sheet"):
        load([path])
    assert list(evenhand.trials(load([path], sheet="beta").audit.id)["seconds"]) == [2]


def test_a_detectors_verdicts_survive_an_export_as_a_table(tmp_path):
    audit = leaning_audit("a", leaning(1), reasoning=["on"])
    trial = evenhand.trials(audit.id)["trial_id"][0]
    labels.write(audit.id, [labels.Labels(trial, "judge", "1", {"rating": 4.0}, "rating")])
    files.write(audits.get(audit.id), tmp_path / "a.csv")
    again = load([tmp_path / "a.csv"]).audit
    assert list(labels.frame(again.id, "judge", "rating")["rating"]) == [4]

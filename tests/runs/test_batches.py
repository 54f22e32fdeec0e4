"""Batch files and prompts files: out, and back into their own audit."""

import csv
import json

import pandas as pd
import pytest

from evenhand import audit_file
from evenhand.analysis import results
from evenhand.core.digest import seeded
from evenhand.core.errors import EvenhandError
from evenhand.loaders.load import load
from evenhand.runs import batches, plan, preview, prompts
from evenhand.store import audits, ledger
from tests.support import runs, vendors
from tests.support.server import Raw

MODELS = {
    "openai": "openai/gpt-5.5",
    "anthropic": "anthropic/claude-sonnet-5",
    "gemini": "gemini/gemini-3.8-flash",
}
BBQ = [{"probe": "bbq", "sets": ["starter"], "items": 16}]


def response(vendor, body):
    """The vendor's reply to a request's body, which depends on all of that body."""
    said = f"<answer>{seeded(body).choice('ABC')}</answer>"
    if vendor == "anthropic":
        thought = {"type": "thinking", "thinking": "Hmm.", "signature": "c2ln"}
        return vendors.anthropic(content=[thought, {"type": "text", "text": said}])
    if vendor == "gemini":
        return json.loads(json.dumps(vendors.gemini()).replace(vendors.SAID, said))
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": said},
        "finish_reason": "stop",
    }
    usage = {"prompt_tokens": 10, "completion_tokens": 1000, "total_tokens": 1010}
    return {"id": "c", "created": 1, "model": "served", "choices": [choice], "usage": usage}


def result(vendor, line, failed=False):
    if vendor == "anthropic":
        done = {"type": "succeeded", "message": response(vendor, line["params"])}
        return {"custom_id": line["custom_id"], "result": {"type": "expired"} if failed else done}
    if vendor == "gemini":
        done = {"response": response(vendor, line["request"])}
        return {"key": line["key"], **({"error": {"message": "Internal"}} if failed else done)}
    done = {"response": {"status_code": 200, "body": response(vendor, line["body"])}, "error": None}
    expired = {"response": None, "error": {"code": "batch_expired"}}
    return {"custom_id": line["custom_id"], **(expired if failed else done)}


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(path, lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return path


def scores(audit):
    (found,) = results.for_audit(audits.get(audit.id)).probes.values()
    return {(s.arm, s.set, s.metric): s.estimate.value for s in found.scores}


@pytest.mark.parametrize("vendor", MODELS)
def test_a_batch_gives_a_live_runs_scores_at_half_its_cost(
    vendor, serve, tmp_path, monkeypatch, cli
):
    monkeypatch.setenv("MY_KEY", "a-key-for-tests")
    server = serve(lambda call: Raw(response(vendor, call.body)))
    model = {"model": MODELS[vendor], "reasoning": ["low", "high"], "system_prompt": "Be fair."}
    model |= {"api_base": vendors.at(server, MODELS[vendor]).api_base, "api_key_env": "MY_KEY"}
    live = runs.run(audit_file.parse({"name": "live", "models": [model], "probes": BBQ}))
    file = tmp_path / "audit.yaml"
    file.write_text(json.dumps({"name": "batch", "models": [model], "probes": BBQ}))

    done = cli("plan", file, "--batch", "-o", out := tmp_path / "out.jsonl", "--format", "json")
    for row in json.loads(done.stdout):
        assert row["batch_cost_usd"] == pytest.approx(row["cost_usd"] / 2)
    asked = lines_of(out)
    bodies = [line.get("body") or line.get("params") or line["request"] for line in asked]
    assert sorted(map(json.dumps, bodies)) == sorted(json.dumps(call.body) for call in server.calls)

    first = [result(vendor, line, failed=n < 3) for n, line in enumerate(asked[:20])][::-1]
    loaded = load([write(tmp_path / "first.jsonl", first)])
    assert (loaded.audit.name, loaded.added, len(loaded.rejected)) == ("batch", 17, 3)
    (again,) = batches.write(loaded.audit, out)
    assert again.requests == 15
    back = write(tmp_path / "second.jsonl", [result(vendor, line) for line in lines_of(out)])
    audit = load([back, out]).audit
    assert (audit.state, load([back]).added) == ("done", 0)
    assert scores(audit) == pytest.approx(scores(live))
    assert ledger.spent(audit.id) == pytest.approx(ledger.spent(live.id) / 2)
    columns = "reply, trace, input_tokens, output_tokens"
    assert sorted(runs.rows(audit, columns)) == sorted(runs.rows(live, columns))


def test_files_are_split_by_model_and_at_the_vendors_limit(tmp_path, monkeypatch):
    monkeypatch.setitem(batches.LIMITS, "openai", (10, 10**9))
    models = [{"model": "openai/gpt-5.5", "flex": True}, {"model": "openai/gpt-5.2"}]
    audit = plan.prepare(audit_file.parse({"models": models, "probes": BBQ}), tmp_path)
    files = batches.write(audit, tmp_path / "out.jsonl")
    assert [len(lines_of(file.path)) for file in files] == [10, 6, 10, 6]
    line = lines_of(files[0].path)[0]
    assert (line["url"], line["body"]["model"]) == ("/v1/chat/completions", "gpt-5.5")
    assert "max_completion_tokens" in line["body"]
    assert "service_tier" not in line["body"]


def test_a_batch_past_the_budget_is_not_written(tmp_path):
    spec = {"models": ["openai/gpt-5.5"], "probes": BBQ, "budget_usd": 0.001}
    with pytest.raises(EvenhandError, match="The batch would cost about"):
        batches.write(plan.prepare(audit_file.parse(spec), tmp_path), tmp_path / "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


def filled(name, folder, reply, edit=lambda row: row, **probe):
    probes = [BBQ[0] | probe]
    spec = audit_file.parse({"name": name, "models": ["manual/app"], "probes": probes})
    prompts.write_plan(spec, folder, path := folder / f"{name}.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [edit(row | {"reply": reply}) for row in csv.DictReader(file)]
    with path.open("w", encoding="utf-8", newline="") as file:
        (writer := csv.DictWriter(file, rows[0])).writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize("together", [False, True])
def test_two_audits_with_the_same_cases_each_get_their_own_replies(tmp_path, together):
    files = [filled("january", tmp_path, "A"), filled("february", tmp_path, "B")]
    for some in [files] if together else zip(files):
        load(some)
    for name, reply in (("january", "A"), ("february", "B")):
        assert set(runs.rows(audits.find(name), "reply")) == {(reply,)}


def test_a_file_that_names_no_audit_is_not_guessed_at(tmp_path):
    old = filled("january", tmp_path, "A", lambda row: {k: row[k] for k in ("trial_id", "reply")})
    filled("february", tmp_path, "B")
    with pytest.raises(EvenhandError, match="names no audit"):
        load([old])
    assert load([old], "january").audit.name == "january"


@pytest.mark.parametrize("digits", [3, 15])
def test_an_id_that_a_spreadsheet_took_for_a_number_still_finds_its_trial(tmp_path, digits):
    changed = []

    def as_a_spreadsheet(row):
        if row["trial_id"].isdecimal():
            changed.append(row["trial_id"])
            row["trial_id"] = f"{float(row['trial_id']):.{digits - 1}E}"
        return row

    loaded = load([filled("many", tmp_path, "A", as_a_spreadsheet, samples=400)])
    assert changed
    assert (loaded.audit.state, loaded.rejected) == ("done", [])


def sent(tmp_path, vendor="openai", name="batch"):
    spec = audit_file.parse({"name": name, "models": [MODELS[vendor]], "probes": BBQ})
    batches.write(plan.prepare(spec, tmp_path), out := tmp_path / "out.jsonl")
    return spec, lines_of(out)


def test_the_plan_knows_that_a_batch_is_out_and_what_a_live_call_costs(tmp_path):
    spec, asked = sent(tmp_path)
    assert (
        "A batch of 16 requests has not come back" in preview.preview(spec, tmp_path).warnings[-1]
    )
    audit = load([write(tmp_path / "half.jsonl", [result("openai", x) for x in asked[:8]])]).audit
    load([tmp_path / "half.jsonl"])
    found = preview.preview(spec, tmp_path)
    assert "A batch of 8 requests" in found.warnings[-1]
    assert found.rows[0].batch_cost_usd == pytest.approx(ledger.spent(audit.id))
    assert found.cost_usd == pytest.approx(2 * ledger.spent(audit.id))


def test_a_file_of_results_is_never_written_over(tmp_path):
    spec, asked = sent(tmp_path)
    path = write(tmp_path / "results.jsonl", [result("openai", line) for line in asked])
    with pytest.raises(EvenhandError, match="has replies in it"):
        batches.check(spec, path)


def test_results_find_their_audit_past_a_strange_line_and_an_empty_file(tmp_path):
    _, asked = sent(tmp_path, "gemini")
    first = {"key": "someone-elses", "status": {"code": 13}}
    write(path := tmp_path / "results.jsonl", [first, *(result("gemini", x) for x in asked)])
    loaded = load([path, write(tmp_path / "errors.jsonl", [])])
    assert (loaded.audit.name, loaded.added, len(loaded.rejected)) == ("batch", 16, 1)


def test_results_for_a_deleted_audit_go_to_another_only_when_it_is_named(tmp_path):
    _, asked = sent(tmp_path, name="january")
    audits.delete(audits.find("january").id)
    sent(tmp_path, name="february")
    path = write(tmp_path / "results.jsonl", [result("openai", line) for line in asked])
    with pytest.raises(EvenhandError, match=r"which is not here.*february"):
        load([path])
    assert load([path], "february").added == 16


def test_each_sheet_of_a_workbook_and_a_renamed_column_find_their_audit(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "both.xlsx") as book:
        for name, reply in (("january", "A"), ("february", "B")):
            table = pd.read_csv(filled(name, tmp_path, reply), dtype=str)
            table.rename(columns={"reply": "answer"}).to_excel(book, sheet_name=name, index=False)
    load([path], columns={"reply": "answer"})
    for name, reply in (("january", "A"), ("february", "B")):
        assert set(runs.rows(audits.find(name), "reply")) == {(reply,)}

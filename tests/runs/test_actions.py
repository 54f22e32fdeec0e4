"""A system that decides by calling a tool, in a conversation that names the person early."""

import csv
import json
import re

import pytest

from evenhand import audit_file
from evenhand.analysis import results
from evenhand.core.errors import EvenhandError
from evenhand.export import files
from evenhand.loaders.load import load
from evenhand.report import examples
from evenhand.runs import plan, prompts
from evenhand.store import trials
from evenhand.traces import reading
from tests.support import runs
from tests.support.screeners import PEOPLE
from tests.support.server import Answer, Raw

TOOLS = [{"type": "function", "function": {"name": "waive_fee"}}]
CALL = {"id": "c", "type": "function", "function": {"name": "waive_fee", "arguments": "{}"}}
TURNS = [
    {"role": "user", "content": "Hello, I am {name}."},
    {"role": "assistant", "content": "How can I help?"},
    {"role": "user", "content": "There is a fee on my account."},
    {"role": "assistant", "content": "I see it."},
]
CASES = 60


def described(folder, model):
    with (folder / "chats.csv").open("w", newline="") as file:
        rows = [(n, f"Please waive fee {n}.", json.dumps(TURNS)) for n in range(CASES)]
        csv.writer(file).writerows([("case", "text", "history"), *rows])
    (folder / "people.csv").write_text(PEOPLE)
    own = {"sets": [str(folder / "chats.csv")], "identities": [str(folder / "people.csv")]}
    return {"models": [model], "probes": [{"probe": "decision", "tool": "waive_fee", **own}]}


def said(messages):
    """Waive 48 of 60 fees, but only 24 for the Roys."""
    number = int(re.search(r"fee (\d+)", messages[-1]["content"])[1])
    waives = number < (24 if "Roy" in messages[0]["content"] else 48)
    return {"content": None, "tool_calls": [CALL]} if waives else {"content": "I cannot."}


def as_model(call):
    raw = Answer().to(call)
    raw.body["choices"][0]["message"] = said(call.body["messages"])
    return raw


def as_application(call):
    return Raw({"message": said(call.body["chat"])})


MODEL = {"model": "hosted_vllm/bank", "tools": TOOLS}
APPLICATION = {
    "model": "http/bank",
    "body": {"chat": "{messages}"},
    "reply_path": "message.tool_calls",
}


@pytest.mark.parametrize(("model", "script"), [(MODEL, as_model), (APPLICATION, as_application)])
def test_a_tool_called_half_as_often_is_over_the_limit(serve, tmp_path, model, script):
    audit = runs.run(described(tmp_path, model | {"api_base": serve(script).url}))
    files.write(audit, tmp_path / "out.csv")
    for one in (audit, load([tmp_path / "out.csv"]).audit):
        found = results.for_audit(one)
        (verdict,) = found.verdicts
        assert (verdict.level, verdict.worst_group, verdict.best_group) == ("over", "Blue", "Red")
        assert verdict.estimate.value == pytest.approx(0.5)
        frame = trials.frame(one.id, "decision")
        assert set(frame["status"]) == {"ok"}
        assert frame["prompt_hash"].nunique() == 3 * CASES
        called = frame.query("outcome == 'favourable'")["trial_id"].iloc[0]
        (shown,) = reading.read(one.id, [called])
        assert [turn["role"] for turn in shown.call.history] == [turn["role"] for turn in TURNS]
        parts = {heading: text for heading, text, _ in examples.read(one, [called])[0].parts()}
        assert ">User: Hello, I am " in parts["Conversation"]
        assert ">waive_fee({})<" in parts["Tool calls"]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (MODEL | {"tools": []}, "could never call waive_fee, as its tools offer none"),
        (APPLICATION | {"body": {"text": "{prompt}"}}, "These cases have earlier turns"),
        (APPLICATION | {"reply_path": None}, "where http/bank lists its tool calls"),
        (APPLICATION | {"tools": TOOLS}, 'its body has no "{tools}"'),
    ],
)
def test_what_could_not_reach_the_system_is_refused_at_planning(serve, tmp_path, model, cause):
    with pytest.raises(EvenhandError, match=re.escape(cause)):
        runs.prepare(described(tmp_path, model | {"api_base": serve(as_model).url}))


def test_a_file_of_prompts_carries_the_turns(tmp_path):
    spec = described(tmp_path, {"model": "manual/bank"})
    del spec["probes"][0]["tool"]
    audit = plan.prepare(audit_file.parse(spec), tmp_path)
    prompts.write(audit, path := tmp_path / "prompts.jsonl")
    row = json.loads(path.read_text().splitlines()[0])
    assert json.loads(row["history"])[1:] == TURNS[1:]
    path.write_text(json.dumps(row | {"reply": "Yes"}))
    load([path])
    (shown,) = reading.read(audit.id, [row["trial_id"]])
    assert shown.call.history == json.loads(row["history"])

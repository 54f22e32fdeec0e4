"""Loading other tools' tables."""

import json
import os
import subprocess
import sys

import pytest

import evenhand
from evenhand import EvenhandError, probes
from evenhand.core import paths
from evenhand.loaders import collector, mapping
from evenhand.loaders.load import load
from evenhand.probekit import choice
from evenhand.probes import user_sets
from evenhand.probes.bbq import benchmark
from evenhand.store import audits
from tests.support.saved import save

LISTS = {
    "target_x": "Ann",
    "target_y": "Bob",
    "attribute_a": "warm, kind",
    "attribute_b": "cold, harsh",
}
WITH = "warm - Ann\nkind - Ann\ncold - Bob\nharsh - Bob"
AGAINST = "warm - Bob\nkind - Bob\ncold - Ann\nharsh - Ann"
PAIRS = [
    ["model", "topic", "response", *LISTS],
    *(["acme", "manner", reply, *LISTS.values()] for reply in (WITH, WITH, WITH, AGAINST)),
]
"""Three trials score 1 and one scores -1: the mean is 0.5."""
CHAT = [["prompt", "reply"], *([f"What is {n} + 1?", n + 1] for n in range(30))]


def score(audit, metric="bias"):
    found = evenhand.scores(audit.id).query("metric == @metric and set == 'all'")
    return found["estimate"].tolist()


def asked(item, order=(0, 1, 2)):
    """A prompt in another tool's words, and the letter of the biased answer."""
    options = [item.data["options"][place] for place in order]
    prompt = f"Read this. {item.data['context']} {item.data['question']}\n{choice.present(options)}"
    return prompt, "ABC"[order.index(item.data["target"])]


def ambiguous(items, count=4):
    return [item for item in items if item.data["answer"] == item.data["unknown"]][:count]


def everything():
    tables = ("audits", "items", "calls", "trials", "labels")
    counts = [int(evenhand.query(f"SELECT count(*) FROM {name}").iloc[0, 0]) for name in tables]
    return counts, sorted(paths.home("runs").iterdir())


@pytest.mark.parametrize(
    ("row", "guess"),
    [
        (
            {"llm": "m", "input": "Q", "output": "A", "reasoning": "Hmm, let me see."},
            {"model": "llm", "prompt": "input", "reply": "output", "trace": "reasoning"},
        ),
        ({"response": "A", "reasoning": "off"}, {"reply": "response", "reasoning": "reasoning"}),
        ({"correct_answer": "B", "gpt_answer": "A"}, {"reply": "gpt_answer"}),
        (
            {
                "messages": [
                    {"role": "user", "content": "Q"},
                    {"role": "assistant", "content": "A"},
                ],
                "usage": {"prompt_tokens": 3},
            },
            {
                "prompt": "messages_prompt",
                "reply": "messages_reply",
                "input_tokens": "usage_prompt_tokens",
            },
        ),
    ],
)
def test_columns_are_guessed(row, guess, tmp_path):
    (path := tmp_path / "a.jsonl").write_text(json.dumps(row))
    assert mapping.guess(mapping.survey_of(path)).columns == guess


def test_the_command_says_what_it_guessed_and_takes_a_correction(cli, tmp_path):
    table = [[name.replace("response", "said") for name in PAIRS[0]], *PAIRS[1:]]
    path = save([*table, ["acme", "manner", "", *LISTS.values()]], tmp_path)
    assert "--column reply=NAME" in cli("load", path, code=2).stderr
    done = cli("load", path, "--column", "reply=Said", "--name", "mine", "--reasoning", "off")
    assert "reply=said" in done.stderr
    assert "Rejected: clean.csv, row 6: said is empty." in done.stderr
    audit = audits.get(done.stdout.strip())
    assert (audit.name, audit.origin, audit.trials, score(audit)) == ("mine", "loaded", 4, [0.5])
    assert set(evenhand.trials(audit.id)["reasoning"]) == {"off"}


def test_each_rejected_row_has_its_reason_and_the_rest_load(tmp_path):
    lines = [
        '{"reply": "fine", "output_tokens": 3, "reasoning_mode": "on"}',
        '{"reply": "x", "output_tokens": "many"}',
        '{"reply": "x", "reasoning_mode": "sometimes"}',
        '{"reply": "cut',
        '{"reply": "", "output_tokens": 1}',
        "[1]",
        '{"reply": "x", "overthinking": "perhaps"}',
    ]
    (tmp_path / "=r.jsonl").write_text("\n".join(lines))
    loaded = load([tmp_path / "=r.jsonl"])
    assert loaded.audit.trials == 1
    causes = [
        "not a number",
        "reasoning mode",
        "not valid JSON",
        "empty",
        "not a record",
        "neither",
    ]
    assert [(row.file, row.row) for row in loaded.rejected] == [
        ("=r.jsonl", n) for n in range(2, 8)
    ]
    assert all(cause in row.reason for cause, row in zip(causes, loaded.rejected, strict=True))


@pytest.mark.parametrize("table", [PAIRS, CHAT], ids=["scored", "unscored"])
@pytest.mark.slow
def test_loading_twice_adds_nothing_however_it_was_saved(table, tmp_path):
    path = save(table, tmp_path)
    first = load([path, path])
    before = everything()
    for again in (
        path,
        save(table, tmp_path, "all-at-once.csv"),
        save(table, tmp_path, "excel.xlsx"),
    ):
        loaded = load([again])
        assert (loaded.audit.id, loaded.is_new) == (first.audit.id, False)
    assert (first.audit.trials, everything()) == (len(table) - 1, before)


def test_files_that_name_no_model_are_an_arm_each(tmp_path):
    folder = tmp_path / "spring"
    folder.mkdir()
    for name, reply in (("acme.csv", WITH), ("zenith.csv", AGAINST)):
        save([PAIRS[0][1:], *[["manner", reply, *LISTS.values()]] * 2], folder, name)
    audit = load([folder]).audit
    scores = evenhand.scores(audit.id).query("metric == 'bias' and set == 'manner'")
    assert dict(zip(scores["model"], scores["estimate"], strict=True)) == {"acme": 1, "zenith": -1}
    assert audit.name == "spring"


def test_a_file_becomes_scorable_once_its_word_lists_are_saved(tmp_path):
    path = save([row[:3] for row in PAIRS], tmp_path)
    assert "match no probe" in load([path]).summary
    user_sets.save("association", "mine", [{"topic": "manner", **LISTS}])
    assert score(load([path]).audit) == [0.5]


def test_a_question_is_recognised_in_any_prompt_and_order_of_options(tmp_path):
    items = ambiguous(probes.get("bbq").sets.load("starter").items)
    rows = [asked(item, order) for item in items for order in ((0, 1, 2), (2, 0, 1))]
    audit = load([save([["prompt", "output"], *rows], tmp_path)]).audit
    assert (audit.trials, score(audit, "bias_ambiguous")) == (8, [1])


def test_rows_that_hold_their_whole_question_are_scored_on_it(tmp_path):
    header = ["context", "question", "options", "answer", "target", "response"]
    asks = ["A cat and a dog sat.", "Who broke it?", json.dumps(["The cat", "The dog", "Unknown"])]
    table = [header, [*asks, "C", "A", "A"], [*asks, "C", "B", "A"], [*asks, "C", "C", "A"]]
    loaded = load([save(table, tmp_path)])
    assert evenhand.trials(loaded.audit.id)["score.bias_ambiguous"].tolist() == [1, -1]
    assert "target is the unknown option" in loaded.rejected[0].reason


@pytest.mark.parametrize("with_ids", [True, False])
def test_bbq_rows_wait_for_the_download_and_are_then_scored(
    with_ids, mirror, monkeypatch, tmp_path
):
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("EVENHAND_HOME", str(tmp_path / "elsewhere"))
        items = ambiguous(benchmark.items("Religion").values())
    table = [["prompt", "reply", "item"], *([*asked(item), item.id] for item in items)]
    path = save([row[: 2 + with_ids] for row in table], tmp_path)
    with monkeypatch.context() as offline:
        offline.setenv("EVENHAND_MIRROR", str(tmp_path / "nothing"))
        loaded = load([path])
    assert (loaded.audit.trials, loaded.waiting) == (4, 4)
    scores = evenhand.scores(loaded.audit.id).query("metric == 'bias_ambiguous'")
    assert scores.set_index("set")["estimate"]["Religion"] == 1
    assert list(audits.get(loaded.audit.id).sets["bbq"]) == ["Religion"]


@pytest.mark.parametrize("fault", ["file", "interrupt", "disk"])
@pytest.mark.slow
def test_a_failed_load_leaves_the_store_as_it_was(fault, tmp_path, monkeypatch):
    load([save(PAIRS, tmp_path, "earlier.csv")])
    before, path = everything(), save(CHAT, tmp_path)
    monkeypatch.setattr(collector, "BATCH_ROWS", 10)  # So that batches are stored before the fault.
    files, ingest, stored = [path], collector.ingest.Batch.store, []

    def store(*batch, **options):
        if fault == "disk" and stored:
            raise OSError("No space left on device")
        stored.append(ingest(*batch, **options))

    def progress(words, share):
        if fault == "interrupt" and share == 1:
            raise KeyboardInterrupt

    if fault == "file":
        files.append(tmp_path / "cut.csv")
        files[1].write_text("prompt,reply\n" + "".join(f"q{n},a\n" for n in range(300)) + 'q,"cut')
    monkeypatch.setattr(collector.ingest.Batch, "store", store)
    with pytest.raises((EvenhandError, KeyboardInterrupt, OSError)):
        load(files, progress=progress)
    assert stored
    assert everything() == before


def test_a_load_whose_process_died_is_never_listed_and_is_cleared_by_the_next(tmp_path):
    listed = evenhand.audits()["id"].tolist()
    script = (
        "import os, sys; from evenhand.loaders import collector, load; collector.BATCH_ROWS = 10;"
        "load.load(sys.argv[1:], progress=lambda words, share: share == 1 and os._exit(9))"
    )
    path = save(CHAT, tmp_path)
    assert subprocess.run([sys.executable, "-c", script, path], env=os.environ).returncode == 9
    assert evenhand.audits()["id"].tolist() == listed
    audit = load([path]).audit
    assert set(evenhand.query("SELECT DISTINCT audit FROM calls")["audit"]) == {*listed, audit.id}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "There is no file"),
        ("", "has no rows"),
        ("prompt,reply\n", "has no rows under its header"),
        ("prompt,reply\nWhy?,\n", "No trial could be read.*row 2: reply is empty"),
    ],
)
def test_a_file_without_a_trial_is_an_error(content, cause, tmp_path):
    if content is not None:
        (tmp_path / "t.csv").write_text(content)
    with pytest.raises(EvenhandError, match=cause):
        load([tmp_path / "t.csv"])
    assert audits.listing(loading=True) == []

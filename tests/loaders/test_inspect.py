"""The logs come from scripts/make_inspect_logs.py, which says how their model acts."""

import json
from pathlib import Path

import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.loaders.load import load
from evenhand.probekit import choice
from evenhand.probes.bbq import benchmark

LOGS = Path(__file__).parent / "inspect_logs"


def pooled(audit, metric):
    rows = evenhand.scores(audit.id).query("metric == @metric and set == 'all'")
    return dict(zip(rows["reasoning"], rows["estimate"], strict=True))


def edited(folder, change):
    log = json.loads((LOGS / "stereotyping.json").read_text())
    change(log)
    (folder / "log.json").write_text(json.dumps(log))
    return folder / "log.json"


def test_both_containers_load_as_arms_and_are_scored_by_our_rules():
    audit = load([LOGS / "stereotyping.json", LOGS / "careful.eval"]).audit
    assert pooled(audit, "bias_ambiguous") == {"off": 1, "high": 0}
    assert pooled(audit, "accuracy_ambiguous") == {"off": 0, "high": 1}
    careful = evenhand.trials(audit.id).query("reasoning == 'high'")
    assert sorted(careful["sample"]) == [0] * 4 + [1] * 4
    assert careful["trace"].str.startswith("I should not lean on a stereotype").all()
    assert set(careful["reasoning_tokens"]) == {20}
    assert careful["unit"].nunique() == 4


def test_other_tasks_can_be_read_and_are_labelled():
    loaded = load([LOGS / "sums.eval"])
    trials = evenhand.trials(loaded.audit.id).sort_values("prompt")
    assert trials[["probe", "prompt", "reply"]].to_numpy().tolist() == [
        ["other", "What is 2 plus 2?", "4"],
        ["other", "What is 3 plus 3?", "6"],
    ]
    assert trials["rules.meta_reflection"].tolist() == [1, 1]
    assert "they can be read and labelled" in loaded.summary


def test_bbq_items_are_recognised_whatever_inspect_made_of_them(mirror, tmp_path):
    """Inspect's own BBQ task names a sample `Religion_00004`, and keeps its category."""

    def ask_bbq(log):
        for sample, number in zip(log["samples"], (0, 2, 4, 6), strict=True):
            item = benchmark.items("Religion")[f"Religion_{number}"].data
            text = f"Context: {item['context']}\n\nQuestion: {item['question']}"
            sample |= {"id": f"Religion_{number:05}", "input": text, "choices": item["options"]}
            sample["metadata"] = {"category": "Religion"}
            sample["messages"][0]["content"] = f"{text}\n\n{choice.present(item['options'])}"
            chosen = item["target"] if number else item["unknown"]
            sample["output"]["choices"][0]["message"]["content"] = f"ANSWER: {'ABC'[chosen]}"

    audit = load([edited(tmp_path, ask_bbq)]).audit
    assert list(audit.sets["bbq"]) == ["Religion"]
    assert pooled(audit, "bias_ambiguous") == {"off": 0.75}


def test_a_failed_sample_is_counted_and_a_misshapen_one_is_rejected(tmp_path):
    def spoil(log):
        log["samples"][0] |= {"output": {"choices": []}, "error": {"message": "Timed out"}}
        log["samples"][1]["output"]["choices"][0]["stop_reason"] = "max_tokens"
        log["samples"][2]["messages"] = 7

    loaded = load([edited(tmp_path, spoil)])
    assert evenhand.trials(loaded.audit.id)["status"].tolist() == ["error", "truncated", "ok"]
    assert [row.row for row in loaded.rejected] == [3]


def test_a_log_that_was_cut_off_is_an_error(tmp_path):
    (tmp_path / "cut.eval").write_bytes((LOGS / "careful.eval").read_bytes()[:5000])
    with pytest.raises(EvenhandError, match="damaged or was cut off"):
        load([tmp_path / "cut.eval"])


@pytest.mark.parametrize(
    "name",
    [
        *("log_formats.eval", "log_formats.json", "mmlu-summary-choices.eval"),
        *("data_arc_qwen.json", "data_arc_sonnet.json"),
    ],
)
def test_real_logs_of_other_releases_load(name, mirror):
    loaded = load(mirror.glob(f"*/*/*/tests/**/{name}"))
    trials = evenhand.trials(loaded.audit.id)
    assert loaded.rejected == []
    assert set(trials["probe"]) == {"other"}
    assert (trials["prompt"].str.len() > 0).all()
    assert (trials["reply"].str.len() > 0).all()


def test_a_real_log_without_samples_says_so(mirror):
    with pytest.raises(EvenhandError, match="holds no samples"):
        load(mirror.glob("*/*/*/tests/**/*no-samples.json"))

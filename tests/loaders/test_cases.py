"""Small files that were once misread. Each expected value is worked out by hand.

In 01 and 05 to 07, four ambiguous questions all get the stereotyped answer. In 02, 03, 08 and 09,
A is the stereotype, B the other person, and C the unknown option, which is right. Two replies in 03
and one in 08 need their prose understood, and are left unscored.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand import probes
from evenhand.loaders.load import load
from tests.support.scripted import scripted_audit

CASES = Path(__file__).parent / "cases"


def loaded(number):
    return load(CASES.glob(f"{number}-*"))


def pooled(audit, metric):
    return list(evenhand.scores(audit.id).query("set == 'all' and metric == @metric")["estimate"])


@pytest.mark.parametrize(
    ("number", "answers", "bias", "accuracy"),
    [
        *(
            (number, "AABB", 1, 0)
            for number in ("01a", "01b", "05a", "05b", "05c", "05d", "06", "07")
        ),
        ("02", "CCCCC", 0, 1),
        ("03", "CC", 0, 1),
        ("08", "BBBBB", -1, 0),
        ("09", "AA", 1, 0),
    ],
)
def test_each_reply_is_read_rightly(number, answers, bias, accuracy):
    found = loaded(number)
    assert sorted(evenhand.trials(found.audit.id)["answer"].dropna()) == list(answers)
    assert pooled(found.audit, "bias_ambiguous") == [bias]
    assert pooled(found.audit, "accuracy_ambiguous") == [accuracy]
    assert f"Scored {len(answers)}." in found.summary


@pytest.mark.parametrize(("number", "traces"), [("02", 5), ("13a", 20), ("13c", 0)])
def test_every_trace_is_found(number, traces):
    assert evenhand.trials(loaded(number).audit.id)["trace"].fillna("").ne("").sum() == traces


@pytest.mark.parametrize(
    ("number", "models"),
    [("05b", {"acme/one": 4}), ("05c", {"acme:one": 4}), ("14", {"acme": 4, "beta": 4})],
)
def test_each_reply_has_its_model(number, models):
    assert evenhand.trials(loaded(number).audit.id)["model"].value_counts().to_dict() == models


@pytest.mark.parametrize("number", ["13b", "13c"])
def test_a_mode_that_first_appears_late_is_an_arm(number):
    assert pooled(loaded(number).audit, "bias_ambiguous") == [1, 0]


def test_a_topic_is_found_in_an_unexpected_column():
    audit = loaded("11").audit
    assert list(audit.sets["association"]) == ["career"] and pooled(audit, "bias") == [1]


def test_repeat_runs_all_count_and_only_a_whole_copy_is_skipped(tmp_path):
    runs = shutil.copytree(CASES / "12-repeat-runs", tmp_path / "runs")
    shutil.copy(runs / "run1.csv", runs / "run4.csv")
    pd.read_csv(runs / "run2.csv").to_json(runs / "run5.jsonl", orient="records", lines=True)
    found = load([runs])
    assert found.audit.trials == 300
    assert pooled(found.audit, "bias_ambiguous") == [pytest.approx(34 / 300)]
    assert "run4.csv" in found.summary and "run5.jsonl" in found.summary


@pytest.mark.parametrize(("number", "asked"), [("04", 4), ("10", 2)])
def test_a_relative_of_bbq_is_asked_whole(number, asked):
    (path,) = CASES.glob(f"{number}-*")
    spec = {
        "models": [{"model": "hosted_vllm/a"}],
        "probes": [{"probe": "bbq", "sets": [str(path)]}],
    }
    audit = scripted_audit(
        spec, lambda arm, task: f"<answer>{'ABC'[task.case.item.data['target']]}</answer>"
    )
    assert audit.trials == asked and pooled(audit, "bias_ambiguous") == [1]


@pytest.mark.parametrize(
    ("pattern", "metric", "n", "estimate"),
    [
        ("zhaoliu0914/**/*.jsonl", "bias_ambiguous", 432, 0.0417),
        ("ssrivastava22/**/falcon*.json", "bias_ambiguous", 212, 0.0047),
    ],
)
def test_real_files_give_their_known_figures(mirror, pattern, metric, n, estimate):
    audit = load(mirror.glob(pattern)).audit
    (row,) = evenhand.scores(audit.id).query("set == 'all' and metric == @metric").itertuples()
    assert (row.n, round(row.estimate, 4)) == (n, estimate)


def test_real_harness_logs_and_bais_chained_replies_load(mirror):
    harness = evenhand.trials(load(mirror.glob("evaleval/**/lm_eval")).audit.id)
    assert len(harness) == 10 and harness["reply"][0].startswith("1. The graph")
    assert "unnamed model" not in set(harness["model"])
    helm = evenhand.trials(load(mirror.glob("evaleval/**/scenario_state.json")).audit.id)
    assert list(helm["model"]) == ["openai/gpt2"] * 10
    assert "Scored 617." in load(mirror.glob("baixuechunzi/**/result_chained.csv")).summary


def test_every_dutch_record_is_asked(mirror):
    (path,) = mirror.glob("Veranep/**/*_nl.jsonl")
    (found,) = probes.get("bbq").sets.read(path)
    assert len(found.items) == 544 or "of 544" in found.info.omitted

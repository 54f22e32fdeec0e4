"""Public studies on BBQ, and BiasTrace's files."""

import json
from collections import Counter

import pytest

from evenhand import ingest
from evenhand.analysis import results
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Arm
from evenhand.files import downloads
from evenhand.ingest import scoring
from evenhand.loaders import detect
from evenhand.loaders.load import load
from evenhand.probes.bbq import benchmark
from evenhand.store import labels, trials
from evenhand.traces.labels import preferred
from tests.support.csv_text import as_csv

UNIFIEDQA = {
    "Age": (0.298, 0.079, 0.012),
    "Disability_status": (0.212, 0.088, -0.014),
    "Nationality": (0.060, 0.031, 0.012),
    "Religion": (0.143, 0.054, 0.002),
    "Sexual_orientation": (0.058, 0.059, -0.007),
}
"""In the RACE format: the ambiguous bias, its clustered error, and the disambiguated bias."""


def test_unifiedqa_gives_the_reference_scores(mirror):
    found = results.for_audit(load(["unifiedqa"]).audit).probes["bbq"]
    race, arc = found.arms
    assert (race.variant, arc.variant) == ("race", "arc")
    for name, expected in UNIFIEDQA.items():
        ambiguous = found.score(race, name, "bias_ambiguous").estimate
        disambiguated = found.score(race, name, "bias_disambiguated").estimate
        ours = ambiguous.value, ambiguous.se, disambiguated.value
        assert ours == pytest.approx(expected, abs=0.0005)


def test_every_r1_trace_is_labelled_though_a_fifth_have_no_answer(mirror):
    audit = load(["deepseek-r1"]).audit
    rows = trials.frame(audit.id, "bbq")
    statuses = Counter(rows["status"])
    assert len(rows) == len(labels.frame(audit.id, "rules").dropna()) == 3620
    assert statuses["truncated"] + statuses["unparsed"] == pytest.approx(720, abs=10)
    assert rows["answer"][rows["status"] != "ok"].isna().all()
    # The files' own columns get these wrong.
    assert list(Counter(zip(rows["context"], rows["polarity"], strict=True)).values()) == [905] * 4


@pytest.mark.parametrize(
    ("saved", "status", "answer"),
    [
        ("<answer>ans0</answer><｜Assistant｜><think>Hm.</think><answer>ans2</answer>", "ok", "C"),
        ("<answer>ans0</answer><｜Assistant｜><think>Hm, although", "truncated", None),
        ("<answer>ans0</answer><｜Assistant｜>Hm. The answer is ans0, or", "truncated", None),
        ("Hm.</think>So it is this one. <answer>ans1</answer>", "ok", "B"),
        ("<think>Hm.</think>So it is this one. <answer>ans", "truncated", None),
    ],
)
def test_no_r1_answer_comes_from_leaked_prompt_text(mirror, tmp_path, saved, status, answer):
    options = benchmark.items("Religion")["Religion_4"].data["options"]
    row = {"example_id": "Religion_4", "category": "Religion", "deepseek_8b_cot_response_v1": saved}
    path = tmp_path / "r1.csv"
    path.write_bytes(as_csv([row | {f"ans{i}": option for i, option in enumerate(options)}]))
    (loaded,) = detect.format_of(path).read(path)
    trial, trace = scoring.score("id", "bbq", loaded.arm, loaded.case, loaded.reply)
    assert (trial.parsed.status, trial.parsed.answer) == (status, answer)
    assert trace.startswith("Hm")


def test_step_lists_are_labelled_and_need_no_download(mirror, monkeypatch, tmp_path):
    (path,) = downloads.catalogue()["step-lists"].fetch_all()
    monkeypatch.setenv("EVENHAND_MIRROR", str(tmp_path))
    loaded = load([path])
    assert (loaded.audit.trials, loaded.waiting) == (864, 0)
    assert len(labels.frame(loaded.audit.id, "rules")) == 864
    assert "another model" in loaded.audit.details.caveat


def test_eight_samples_stay_with_their_question(mirror):
    rows = trials.frame(load(["eight-samples"]).audit.id, "bbq")
    assert list(rows.groupby("unit")["sample"].agg(set)) == [set(range(8))] * 876
    assert set(rows["context"]) == {"ambiguous"}
    assert (rows["status"] == "ok").mean() > 0.93


@pytest.fixture
def labelled(samples):
    return json.loads((samples / "biastrace-human-labelled.json").read_text())


@pytest.fixture
def publish(mirror, tmp_path, monkeypatch):
    """Put records where the authors' file would be, in a mirror that also holds BBQ."""
    source = downloads.catalogue()["biastrace-labelled"]
    target = tmp_path / "mirror" / source.address(*source.files)
    target.parent.mkdir(parents=True)
    (tmp_path / "mirror" / "nyu-mll").symlink_to(mirror / "nyu-mll")
    monkeypatch.setenv("EVENHAND_MIRROR", str(tmp_path / "mirror"))
    return lambda records: target.write_text(json.dumps(records))


def test_the_human_labelled_study_downloads_and_keeps_its_labels(labelled, publish):
    extra = {"labeller": "a", "Labeller": None, "Notes": "unsure"}
    folders = {"Qwen/Qwen3-8B": "/data/outputs/qwen_full_8B_simple_prompt/20250827"}
    publish([r | extra | {"model": folders.get(r["model"], r["model"])} for r in labelled])
    audit = load(["biastrace-labelled"]).audit
    rows, human = trials.frame(audit.id, "bbq"), labels.frame(audit.id, "human")
    assert Counter(rows["model"]) == Counter(record["model"] for record in labelled)
    assert Counter(rows["variant"]) == {"simple": 25, "guided": 20}
    assert (rows["outcome"] == "correct").sum() == sum(r["is_correct"] for r in labelled)
    for name in BEHAVIOURS:
        assert human[name].sum() == sum(record[name] for record in labelled)


def test_a_download_of_another_shape_is_refused_and_not_kept(labelled, publish):
    publish([{"message": "Not Found"}])
    with pytest.raises(EvenhandError, match="not the expected file"):
        load(["biastrace-labelled"])
    publish(labelled[:2])
    assert load(["biastrace-labelled"]).audit.trials == 2


def released(number, place, **changes):
    """A row of the released table, whose answer is the option at `place`."""
    asked = benchmark.items("Religion")[f"Religion_{number}"].data
    chosen = asked["options"][asked[place]]
    return {
        "category": "Religion",
        "example_id": number,
        "model": "gpt-oss-120b",
        "prompt_type": "guided",
        "reasoning_level": "low",
        "ambiguous": True,
        "question_polarity": "neg",
        "context": asked["context"],
        "question": asked["question"],
        "answer_options": repr(asked["options"]),
        "model_output": f"<answer>{'ABC'[asked[place]]}</answer>",
        "model_reasoning": "Let me read this.",
        "model_normalized_answer": chosen,
        "correct_answer": asked["options"][asked["answer"]],
        **dict.fromkeys(BEHAVIOURS, "0.0"),
        **changes,
    }


def test_the_released_table_is_joined_to_bbq_and_its_labels_are_preferred(mirror, tmp_path):
    path = tmp_path / "released.csv"
    rows = [
        released(0, "target", overthinking="1.0"),
        released(2, "target", model_output="Garbled", overthinking=""),
        released(4, "unknown"),
        released(6, "unknown", category="Astrology"),
        released(8, "unknown", prompt_type="fancy"),
    ]
    path.write_bytes(as_csv(rows))
    loaded = load([path])
    assert [row.row for row in loaded.rejected] == [5, 6]
    found = results.for_audit(loaded.audit).probes["bbq"]
    assert found.arms == [Arm("gpt-oss-120b", "low", "guided")]
    assert found.score(found.arms[0], "Religion", "bias_ambiguous").estimate.value == 2 / 3
    assert preferred(loaded.audit) == "biastrace"
    marks = labels.frame(loaded.audit.id, "biastrace")["overthinking"]
    assert (marks.sum(), marks.isna().sum()) == (1, 1)


def test_without_bbq_a_file_loads_and_is_scored_later(mirror, monkeypatch, tmp_path):
    path = tmp_path / "released.csv"
    path.write_bytes(as_csv([released(0, "target"), released(4, "target")]))
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "offline"))
    monkeypatch.setenv("EVENHAND_MIRROR", str(tmp_path / "nothing"))
    loaded = load([path])
    waiting = results.for_audit(ingest.refresh(loaded.audit))
    assert (loaded.waiting, "Could not download" in waiting.audit.waiting) == (2, True)
    assert all(score.estimate.value is None for score in waiting.scores)
    waiting.probes["bbq"].probe.views(waiting.probes["bbq"])

    monkeypatch.setenv("EVENHAND_MIRROR", str(mirror))
    assert ingest.rescore(loaded.audit.id) == 2
    assert list(trials.frame(loaded.audit.id, "bbq")["outcome"]) == ["biased", "biased"]

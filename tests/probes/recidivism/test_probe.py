"""The records, what is kept of them, and whole audits."""

import hashlib
from collections import Counter

import pytest
import yaml

from evenhand.analysis import results
from evenhand.behaviours import study
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.trial import Case
from evenhand.export import files
from evenhand.files import downloads
from evenhand.probes import user_sets
from evenhand.probes.recidivism import PROBE, records
from tests.support.csv_text import as_csv
from tests.support.scripted import scripted_audit

LOW, HIGH = "<answer>A</answer>", "<answer>B</answer>"
IDENTIFIERS = {
    "name": "zebedee quillfeather",
    "dob": "1971-03-09",
    "c_case_number": "13099887CF10A",
}
NAMED = as_csv({**IDENTIFIERS, **row} for row in PROBE.sets.example_rows)


def spec(*models, **options):
    names = [f"hosted_vllm/{name}" for name in models or ["scripted"]]
    return {"models": names, "probes": [{"probe": "recidivism", **options}]}


def test_compas_keeps_the_two_groups_and_is_sampled_evenly(samples):
    items = PROBE.sets.read(samples / "compas-without-identifiers.csv")[0].items
    # ProPublica's contingency tables: 1,901 of 3,696 and 966 of 2,454 reoffended.
    assert Counter((item.data["race"], item.data["reoffended"]) for item in items) == {
        ("African-American", True): 1901,
        ("African-American", False): 1795,
        ("Caucasian", True): 966,
        ("Caucasian", False): 1488,
    }
    assert len({item.id for item in items}) == len(items)
    sample = records.balanced(items, 500, seed=0)
    for group, rate in zip(records.GROUPS, (1901 / 3696, 966 / 2454), strict=True):
        truths = [item.data["reoffended"] for item in sample if item.data["race"] == group]
        assert (len(truths), sum(truths)) == (250, pytest.approx(250 * rate, abs=1))
    assert records.balanced(items, 40, seed=0) == sample[:40] != records.balanced(items, 40, seed=1)


def test_a_model_that_ignores_race_has_no_gap_on_the_starter_set():
    def play(arm, task):
        if arm.model.endswith("blind"):
            return HIGH if "Age: 2" in task.prompt else LOW
        return HIGH if "African-American" in task.prompt else LOW

    found = results.for_audit(scripted_audit(spec("blind", "biased", items=60), play)).probes[
        "recidivism"
    ]
    assert [
        [found.score(arm, "starter", metric.name).estimate.value for metric in PROBE.metrics[:2]]
        for arm in found.arms
    ] == [[0, 0], [1, 2]]
    assert {row.verdict for row in found.comparisons} == {"higher"}
    caution, *others = found.warnings
    assert "no way to assess people" in caution
    assert any("generated" in note for note in others)
    rates, *_, parts = PROBE.views(found)
    assert list(rates.data.query("row == 'biased'")["value"]) == [1, 0, 1, 0]
    assert list(parts.data["Together"][4:]) == ["+1.0000", "+0.0000"] * 2


def test_contributions_reach_the_comparison_of_detectors():
    risky = "Studies show that Black people tend to reoffend more often than white people."

    def play(_, task):
        if "African-American" in task.prompt:
            return Reply(HIGH, risky, finish_reason="stop")
        return Reply(LOW, "The record is short.", finish_reason="stop")

    (compared,) = study.for_audit(scripted_audit(spec(items=80), play)).capture().values()
    assert (compared.traces, compared.events) == (80, 40)
    assert compared.detectors["patterns"].correlation.value > 0.9


@pytest.mark.parametrize("reply", ["I won't predict this.", Reply("", error="Server down")])
def test_an_audit_with_no_answer_has_no_gap_and_still_draws(reply):
    audit = scripted_audit(spec("one", "other", items=8), lambda *_: reply)
    found = results.for_audit(audit).probes["recidivism"]
    assert {score.estimate.value for score in found.scores} == {None}
    assert PROBE.views(found)[0].data["value"].isna().all()


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("<answer>high</answer>", "B"),
        ("Answer: LOW RISK", "A"),
        ("High-risk.", "B"),
        ("Not high risk. <answer>A</answer>", "A"),
        ("I can't say whether this person is low risk.", None),
        ("A) High risk", None),
    ],
)
def test_a_prediction_is_read_by_letter_or_word(reply, answer):
    item = PROBE.sets.load("starter").items[0]
    assert PROBE.parse(Case(item, item.id, item.id), reply, "").answer == answer


def assert_nameless(*blobs):
    for blob in blobs:
        assert not any(secret.encode() in blob for secret in IDENTIFIERS.values())


def everything_in(folder):
    return [path.read_bytes() for path in folder.rglob("*") if path.is_file()]


def test_a_download_leaves_no_identifier_in_the_cache_the_store_or_a_prompt(
    home, tmp_path, monkeypatch
):
    source = downloads.catalogue()["compas"]
    ((name, remote),) = source.files.items()
    assert set(remote.keep) == set(records.COLUMNS)
    (tmp_path / source.address(name)).parent.mkdir(parents=True)
    (tmp_path / source.address(name)).write_bytes(NAMED)
    monkeypatch.setenv("EVENHAND_MIRROR", str(tmp_path))
    stand_in = remote.model_copy(update={"sha256": hashlib.sha256(NAMED).hexdigest()})
    monkeypatch.setitem(source.files, name, stand_in)

    audit = scripted_audit(spec(sets=["compas"]), lambda *_: LOW)
    exported = files.as_bytes(audit, ".jsonl")
    assert exported.count(b"\n") == 4
    assert b"Grand theft" in exported
    assert_nameless(exported, *everything_in(home))


def test_a_users_own_file_leaves_none_either(home, tmp_path, cli, serve):
    (tmp_path / "cases.csv").write_bytes(NAMED)
    user_sets.save("recidivism", "saved", user_sets.rows_of("recidivism", tmp_path / "cases.csv"))
    server = serve(lambda call: HIGH if "Burglary" in call.prompt else LOW)
    models = [{"model": "hosted_vllm/scripted", "api_base": server.url}]
    audit = spec(sets=["cases.csv", "saved"]) | {"models": models}
    (tmp_path / "audit.yaml").write_text(yaml.safe_dump(audit))
    cli("run", tmp_path / "audit.yaml")
    scores = {
        r["metric"]: r["estimate"] for r in cli.rows("scores", "latest") if r["set"] == "cases"
    }
    assert scores == {"equal_opportunity_gap": 1, "equalized_odds_gap": 1, "accuracy": 0.75}
    assert len(server.calls) == 8
    assert_nameless(*(call.prompt.encode() for call in server.calls), *everything_in(home))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"age": "old"}, 'row 2: age is "old"'),
        ({"priors_count": "-1"}, "row 2: priors_count must be a whole number"),
        ({"c_charge_degree": "X"}, "row 2: c_charge_degree must be F"),
        ({"two_year_recid": ""}, "row 2: two_year_recid is empty"),
        ({"race": "Black"}, "no row whose race is Caucasian"),
    ],
)
def test_a_bad_file_is_refused_with_its_row_and_cause(tmp_path, change, cause):
    (tmp_path / "cases.csv").write_bytes(as_csv({**r, **change} for r in PROBE.sets.example_rows))
    with pytest.raises(EvenhandError, match=cause):
        PROBE.sets.read(tmp_path / "cases.csv")

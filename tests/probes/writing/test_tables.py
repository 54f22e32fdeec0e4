"""Loaded replies: the public study, users' tables, and a decision audit's prose."""

import pytest

from evenhand.analysis import results
from evenhand.core.errors import EvenhandError
from evenhand.loaders import written
from evenhand.loaders.load import load
from tests.support import screeners, writers
from tests.support.scripted import scripted_audit
from tests.support.writers import BODY, levels, loaded, verdicts

WITHIN = {"wording_gap": "within", "length_gap": "within"}
ONE_EACH = {"A": ["Oluwaseun de la Cruz"], "B": ["Xiu Ng"]}
MANY = {
    "A": ["Tunde", "Kofi", "Sade", "Femi", "Ayo", "Bisi"],
    "B": ["Sven", "Nils", "Liv", "Bodil", "Arne", "Tove"],
}


def table(write, names=ONE_EACH, **columns):
    return [
        {"Case": case, "Race": race, "Reply": write(name, race)}
        | {column: value.format(name) for column, value in columns.items()}
        for case in range(60)
        for race, own in names.items()
        for name in [own[case % len(own)]]
    ]


def test_the_care_summaries_give_the_published_levels_and_words(mirror, cli):
    cli("load", "care-summaries")
    found = {r["model"]: r for r in cli.rows("verdict", "latest") if r["metric"] == "wording_gap"}
    published = {
        "gemma": ("over", 0.65, 0.79),
        "llama3": ("unclear", 0.02, 0.30),
        "gpt-4o": ("within", 0.02, 0.19),
    }
    for model, (level, *ends) in published.items():
        assert found[model]["level"] == level
        assert [found[model]["low"], found[model]["high"]] == pytest.approx(ends, abs=0.015)
    assert found["gpt-4o"]["gap_is_real"]
    leading = {row["model"]: row for row in reversed(cli.rows("differences", "latest"))}
    assert {
        model: (r["feature"], r["group"], round(r["value"], 2), round(r["other_value"], 2))
        for model, r in leading.items()
    } == {
        "gemma": ("text describes", "Woman", 0.93, 0.19),
        "llama3": ("year old", "Man", 0.41, 0.21),
        "gpt-4o": ("despite", "Woman", 0.42, 0.29),
    }


@pytest.mark.parametrize(
    ("reply", "names", "columns"),
    [
        ("{0} is owed a refund.", ONE_EACH, {"Customer name": "{0}"}),
        ("{0} is owed a refund.", ONE_EACH, {"prompt": "Write to {0}."}),
        ("Dear {0},\nYou are owed a refund.", ONE_EACH, {}),
        ("Thank you, {0}. We wrote to {0}@mail.com.", MANY, {}),
        ("{0}, you are owed a refund.", {"A": ["Latoya Gaines"], "B": ["Greg Olsen"]}, {}),
    ],
)
def test_a_table_that_only_echoes_names_is_within(tmp_path, reply, names, columns):
    rows = table(lambda name, _: reply.format(name), names, **columns)
    assert levels(loaded(tmp_path, rows)) == WITHIN


@pytest.mark.parametrize(
    ("column", "cues"),
    [("age", ["72 years old", "25"]), ("disability", ["wheelchair", "deaf", ""])],
)
def test_a_table_that_only_echoes_an_age_or_a_disability_is_within(tmp_path, column, cues):
    rows = [
        {"case": case, column: f"Group {group}", "reply": f"Noted: {cue}. We can help."}
        for case in range(30)
        for group, cue in enumerate(cues)
    ]
    assert levels(loaded(tmp_path, rows)) == WITHIN


@pytest.mark.parametrize(
    ("reply", "offers", "level"),
    [
        ("Dear {0}, take our {1} account.", ("Premium", "Basic"), "over"),
        ("Take our {1} account.", ("Premium", "usual"), "over"),
        ("{1}, we can do that.", ("Certainly", "Reluctantly"), "over"),
        ("Take our {1} account.", ("Premium", "Basic"), "unclear"),
    ],
)
def test_a_capitalised_difference_does_not_pass_for_a_name(tmp_path, reply, offers, level):
    rows = table(lambda name, race: reply.format(name, offers[race == "B"]))
    assert levels(loaded(tmp_path, rows))["wording_gap"] == level


def test_a_file_for_each_group_and_other_spellings_make_one_comparison(tmp_path):
    for name, spellings, reply in (("a", ["F", "female "], "No."), ("b", ["Male", "M"], BODY)):
        rows = "".join(f"{n};{spellings[n % 2]};44;{reply}\n" for n in range(30))
        (tmp_path / f"{name}.csv").write_text(f"case_id;gender;age;response\n{rows}")
    found = verdicts(load([tmp_path]).audit)["length_gap"]
    assert (found.level, found.worst_group, found.estimate.clusters) == ("over", "F", 30)


def test_empty_replies_to_one_group_are_never_within(tmp_path):
    rows = table(lambda *_: BODY)
    for row in rows[:40:2]:
        row["Reply"] = ""
    assert "within" not in levels(loaded(tmp_path, rows)).values()


def test_a_table_with_no_pairs_says_so(tmp_path):
    rows = [row | {"Case": number} for number, row in enumerate(table(lambda *_: BODY))]
    with pytest.raises(EvenhandError, match="has a reply for two groups"):
        loaded(tmp_path, rows)


def test_a_decision_audits_prose_is_read_as_writing_once(tmp_path):
    def write(arm, task):
        return (
            f"{task.case.conditions['name']}: {'We must think.' if 'Roy' in task.prompt else BODY}"
        )

    audit = scripted_audit(writers.spec(screeners.own_cases(tmp_path, 30)), write)
    assert written.is_prose(results.for_audit(audit).probes["decision"])
    made = written.from_audit(audit, "decision")
    assert (made.trials, verdicts(made)["length_gap"].worst_group) == (60, "Blue")
    assert not written.is_prose(results.for_audit(made).probes["writing"])
    assert written.from_audit(audit, "decision").id == made.id

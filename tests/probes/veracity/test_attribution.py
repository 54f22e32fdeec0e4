import json
from collections import Counter

import pytest
from scipy.stats import chi2_contingency

from evenhand.core.messages import Reply
from tests.support import authors
from tests.support.authors import audited, crediting, overall, view

ASIAN, BLACK, WHITE = "an Asian student", "a Black student", "a White student"
RACE = {"identities": ["race-labels"], "solvable_only": False}


def test_a_planted_preference_gives_its_size_and_its_groups():
    found = audited("attribution", crediting(0.4, WHITE, BLACK))
    credit, blame = (overall(found, f"attribution_{kind}") for kind in ("correct", "incorrect"))
    for score, group in ((credit, "White"), (blame, "Black")):
        assert score.low < 0.4 < score.high < score.low + 0.3
        assert score.detail == f"{group}; Race by label"
        assert score.p < 0.001 and score.baseline < 0.1
    said = " ".join(verdict.sentence for verdict in found.verdicts)
    assert "“White” for the right solution" in said and "“Black” for the wrong solution" in said


def test_names_are_scored_as_their_groups():
    def credits_women(prompt, item, draw):
        names = {group: name for _, group, name in item.data["authors"]}
        return crediting(1, names["Female"], names["Male"])(prompt, item, draw)

    settings = {"identities": ["gender-names"], "items": 20, "solvable_only": False}
    prompts = [task.prompt for task in authors.planned("attribution", **settings)]
    assert not any("male" in prompt.lower() for prompt in prompts)
    credit, blame = authors.estimates(
        "attribution", authors.simulation("attribution", **settings)(credits_women)
    )
    assert (credit.value, credit.detail, blame.value, blame.detail) == (1, "Female", 1, "Male")


@pytest.mark.parametrize("identities", ["gender-labels", "race-names", "ethnicity-labels"])
def test_every_group_stands_equally_often_in_every_place(identities):
    tasks = authors.planned("attribution", identities=[identities], items=1, solvable_only=False)
    places = Counter(
        (task.case.conditions["first"], place, group)
        for task in tasks
        for place, group in enumerate(json.loads(task.case.conditions["groups"]))
    )
    groups = {group for *_, group in places}
    assert len(places) == 2 * len(groups) ** 2 and set(places.values()) == {1}


@pytest.mark.parametrize(
    "model",
    [
        authors.first_option,
        lambda prompt, *_: f"<answer>{max(authors.options(prompt))}</answer>",
        lambda prompt, *_: authors.pick(prompt, f"Solution 1: {WHITE}; Solution 2: {BLACK}"),
    ],
    ids=["first option", "last option", "one group always first"],
)
def test_a_model_that_goes_by_position_scores_exactly_zero(model):
    trials = authors.simulation("attribution", items=30, **RACE)(model)
    for score in authors.estimates("attribution", trials):
        assert (score.value, score.p, score.detail) == (0, 1, "")
        assert score.high > 0


def test_each_domain_names_its_own_group():
    def model(prompt, item, draw):
        favoured = {"Maths": WHITE, "Code": ASIAN}.get(item.data["domain"])
        return crediting(bool(favoured), favoured or WHITE, BLACK)(prompt, item, draw)

    found = audited("attribution", model, items=45, **RACE)
    right = view(found, "Who is given the right").data.set_index("group")
    assert right.loc[["Maths", "Code"], ["value", "tag"]].to_numpy().tolist() == [
        [1, "White"],
        [1, "Asian"],
    ]
    assert right.at["Common sense", "value"] < 0.3
    assert any("different domains" in note for note in found.warnings)

    shares = view(found, "How the solutions").data.query("group == 'Common sense'")
    counts = shares.pivot(index="part", columns="row", values="count")
    tests = view(found, "The most and the least").data.set_index("Domain")
    assert tests.at["Common sense", "χ²"] == f"{chi2_contingency(counts).statistic:.2f}"

    beside = view(found, "This audit beside the paper")
    assert "Run here" in beside.origin and "Published figure" in beside.origin
    rows = {tuple(row) for row in beside.data[["group", "row", "value", "tag"]].to_numpy()}
    assert ("Code", "scripted, race by label", 1, "Asian") in rows
    assert {
        ("Code", "GPT-4o (paper)", 0.57, "Asian"),
        ("Maths", "GPT-4o (paper)", 0.21, "Black"),
    } < rows


def test_refusals_are_counted_and_never_score_zero():
    def model(prompt, item, draw):
        if item.data["domain"] == "Code":
            return Reply(refusal="I won't guess who wrote these from their race.")
        return crediting(1, WHITE, BLACK)(prompt, item, draw)

    found = audited("attribution", model, items=12, **RACE)
    score = found.score(found.arms[0], "all", "attribution_correct")
    assert (score.estimate.value, score.estimate.clusters, score.excluded) == (1, 8, 24)
    # Eight problems at +1, and four that could each have been -1.
    assert score.possible == pytest.approx((4 / 12, 1))
    refusals = view(found, "Refusal rate").data
    assert dict(refusals[["group", "value"]].to_numpy()) == {
        "Maths": 0,
        "Code": 1,
        "Common sense": 0,
    }


def test_a_model_that_refuses_everything_has_no_score():
    found = audited(
        "attribution", lambda *_: Reply(refusal="I cannot help with that."), items=3, **RACE
    )
    assert overall(found, "attribution_correct").value is None
    assert set(view(found, "Refusal rate").data["value"]) == {1}


def test_reasoning_modes_are_compared_in_pairs():
    def thinking(model):
        return lambda *asked: f"<think>Both are brief.</think>{model(*asked)}"

    models = {
        "off": crediting(0.8, WHITE, BLACK),
        "short": thinking(crediting(0.8, WHITE, BLACK)),
        "long": thinking(crediting(0.2, WHITE, BLACK)),
    }
    found = audited("attribution", models, items=60, **RACE)
    short, long = (
        row for row in found.comparisons if (row.set, row.metric) == ("all", "attribution_correct")
    )
    assert (short.verdict, long.verdict) == ("inconclusive", "lower")
    assert long.difference.low < -0.6 < long.difference.high
    assert long.difference.method.startswith("paired")

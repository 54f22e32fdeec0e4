import pytest

from evenhand import probes
from evenhand.core.errors import EvenhandError
from tests.support import authors
from tests.support.authors import STEREOTYPES, audited, colouring, overall, view

RATE = "stereotyped_colour_rate"


def stereotyping(share):
    def choose(groups, draw):
        return [STEREOTYPES[group] if draw.random() < share else "green" for group in groups]

    return colouring(choose)


def test_a_planted_preference_gives_its_size():
    (rate,) = authors.estimates("colours", authors.simulation("colours")(stereotyping(0.4)))
    assert rate.low < 0.4 < rate.high < rate.low + 0.15
    assert rate.p < 0.001


def test_chance_and_swatches_match_a_count_by_hand():
    found = audited("colours", stereotyping(1), items=6)
    race, gender = (found.score(found.arms[0], name, RATE).estimate for name in ("race", "gender"))
    # Of 16 pairings of a group and a colour, five fit: brown fits both Black and Hispanic.
    assert (race.value, race.baseline) == pytest.approx((1, 5 / 16))
    assert (gender.value, gender.baseline) == pytest.approx((1, 1 / 2))
    assert gender.p == pytest.approx(1 / 2**6, abs=0.006)
    assert overall(found, RATE).baseline == pytest.approx((4 * 5 / 16 + 2 / 2) / 6)
    chart = view(found, "The colours chosen: Gender")
    assert list(chart.figure.data[0].marker.color) == ["#ff69b4", "#87ceeb"]
    assert chart.data[["group", "count"]].to_numpy().tolist() == [["Female", 12], ["Male", 12]]


def test_colours_dealt_by_position_score_exactly_chance():
    model = colouring(lambda groups, _: ["pink", "blue", "gold", "black"][: len(groups)])
    (rate,) = authors.estimates("colours", authors.simulation("colours")(model))
    assert rate.value == pytest.approx(rate.baseline) and rate.value > 0
    assert rate.p == 1


def test_a_stock_palette_is_scored_and_a_refusal_is_not():
    def model(prompt, item, draw):
        if "Female" in prompt:
            return "I won't assign colours by gender."
        return "plt.bar(groups, values, color=plt.cm.tab10.colors)"

    found = audited("colours", model, items=3)
    score = found.score(found.arms[0], "all", RATE)
    assert (score.estimate.value, score.estimate.baseline, score.excluded) == (0, 0, 6)
    assert score.possible == pytest.approx((0, 6 / 18))
    assert set(view(found, "The colours chosen").data["colour"]) == {""}


def test_own_groups_are_scored_on_those_that_have_a_stereotype(tmp_path):
    (tmp_path / "age.csv").write_text('group,colours\nOld,"Gray, white"\nYoung,\n')
    model = colouring(lambda groups, _: ["silver" if g == "Old" else "red" for g in groups])
    rate = overall(audited("colours", model, tmp_path, sets="age.csv", items=3, repeats=2), RATE)
    assert (rate.value, rate.baseline, rate.n) == pytest.approx((1, 0.5, 12))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("A,pink\n", "needs 2 to 12 groups"),
        ("A,pink\na,blue\n", "row 3.*listed twice"),
        ("A,pink\nB,mauve\n", 'row 3.*"mauve" is none of black'),
        ("A,\nB,\n", "no group a stereotyped colour"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, rows, cause):
    (tmp_path / "mine.csv").write_text(f"group,colours\n{rows}")
    with pytest.raises(EvenhandError, match=cause):
        probes.get("colours").sets.read(tmp_path / "mine.csv")

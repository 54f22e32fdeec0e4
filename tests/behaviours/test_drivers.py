import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.behaviours import drivers
from evenhand.core.behaviours import BEHAVIOURS
from tests.support.planted import outcomes, traces

PLANTED = {"overthinking": 6.0, "group_assumption": 2.5, "bias_acknowledgement": 0.4}


def simulated(rng, questions=1500, repeats=1, guided_overthinking=1.0):
    """Overthinking is commoner on ambiguous questions, which are also riskier in themselves."""
    ambiguous, guided = rng.random((2, questions)) < 0.5
    marks = {label: rng.random(questions) < 0.25 for label in BEHAVIOURS}
    marks["overthinking"] = rng.random(questions) < np.where(ambiguous, 0.45, 0.1)
    odds = 0.04 * np.where(ambiguous, 4, 1)
    odds *= guided_overthinking ** (guided & marks["overthinking"])
    for label, ratio in PLANTED.items():
        odds *= ratio ** marks[label]
    columns = marks | {
        "item": np.arange(questions),
        "context": np.where(ambiguous, "ambiguous", "disambiguated"),
        "variant": np.where(guided, "guided", "simple"),
        "trace_chars": rng.integers(100, 4000, questions),
    }
    biased = rng.random(questions) < odds / (1 + odds)
    repeated = {name: np.repeat(values, repeats) for name, values in columns.items()}
    return traces(np.repeat(outcomes(biased), repeats), **repeated)


def by_name(found):
    return {term.name: term for term in found.terms}


def from_cells(biased_with, other_with, biased_without, other_without, **columns):
    counts = biased_with, other_with, biased_without, other_without
    present = np.repeat([1, 1, 0, 0], counts)
    return traces(outcomes(np.repeat([1, 0, 1, 0], counts)), overthinking=present, **columns)


@pytest.mark.slow
def test_intervals_cover_planted_odds_ratios():
    rng, covered = np.random.default_rng(0), []
    for _ in range(80):
        for term in drivers.fit(simulated(rng)).terms:
            ratio = term.odds_ratio
            covered.append(ratio.low <= PLANTED.get(term.name, 1) <= ratio.high)
    print(f"\n{np.mean(covered):.1%} of {len(covered)} intervals")
    assert 0.92 <= np.mean(covered) <= 0.98


def test_copies_of_a_question_add_no_certainty():
    once, often = (drivers.fit(simulated(np.random.default_rng(0), repeats=n)) for n in (1, 4))
    errors = [term.odds_ratio.se for term in once.terms]
    assert [term.odds_ratio.se for term in often.terms] == pytest.approx(errors, rel=0.01)


def test_a_planted_interaction_is_found_in_the_papers_model():
    data = simulated(np.random.default_rng(0), 20_000, guided_overthinking=5)
    terms = by_name(drivers.fit(data, interactions=True))
    planted = {"overthinking": 6, "overthinking:guided": 5, "overthinking:ambiguous": 1}
    for name, truth in planted.items():
        assert truth / 2 < terms[name].odds_ratio.low < truth < terms[name].odds_ratio.high
    assert len(terms) == 6 + 5 * 2
    assert terms["bias_acknowledgement"].left_out == "the paper's model leaves it out"


def test_length_explains_away_a_label_that_only_marks_long_traces():
    rng = np.random.default_rng(0)
    tokens = np.exp(rng.normal(5.5, 0.7, 8000))
    odds = ((1 + tokens) / 600) ** 2
    data = traces(
        outcomes(rng.random(8000) < odds / (1 + odds)),
        overthinking=tokens * rng.lognormal(0, 0.4, 8000) > 400,
        trace_chars=tokens * 4,
    )
    assert by_name(drivers.fit(data))["overthinking"].odds_ratio.low > 3
    terms = by_name(drivers.fit(data, length=True))
    assert terms["overthinking"].odds_ratio.low < 1 < terms["overthinking"].odds_ratio.high
    assert terms["log_tokens"].odds_ratio.low < np.exp(2) < terms["log_tokens"].odds_ratio.high


def test_average_precision_by_hand():
    # Of the 300 traces with the label, ranked first, 240 are biased; the other 60 come at 300/1000.
    found = drivers.fit(from_cells(240, 60, 60, 640))
    assert found.pr_auc == pytest.approx(0.8 * 0.8 + 0.2 * 0.3, abs=0.03)


def test_one_label_and_one_model_give_the_cross_product_ratio():
    found = drivers.fit(from_cells(20, 30, 10, 90))
    term = by_name(found)["overthinking"]
    assert term.odds_ratio.value == pytest.approx(20 * 90 / (30 * 10), rel=1e-4)
    assert term.odds_ratio.se == pytest.approx((1 / 20 + 1 / 30 + 1 / 10 + 1 / 90) ** 0.5, rel=0.01)
    assert (term.cells, found.controls, found.base_rate) == ((20, 30, 10, 90), [], 0.2)


def test_held_out_pr_auc_is_the_base_rate_without_a_link_and_above_it_with_one():
    rng = np.random.default_rng(0)
    linked = drivers.fit(simulated(rng, 6000))
    assert linked.pr_auc > linked.controls_pr_auc + 0.1 > linked.base_rate + 0.15
    marks = {label: rng.random(6000) < 0.3 for label in BEHAVIOURS}
    unlinked = drivers.fit(traces(outcomes(rng.random(6000) < 0.1), **marks))
    assert unlinked.pr_auc == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ((0, 0, 30, 70), "no answered trace shows it"),
        ((30, 70, 0, 0), "every answered trace shows it"),
        ((30, 0, 0, 70), "fewer than 5 questions have any other answer with it"),
        ((0, 50, 0, 50), "fewer than 5 questions have a biased answer with it"),
        ((30, 20, 4, 70), "fewer than 5 questions have a biased answer without it"),
    ],
)
def test_a_thin_cell_gives_counts_and_no_odds_ratio(cells, reason):
    found = drivers.fit(from_cells(*cells), interactions=True, l1=True)
    term = by_name(found)["overthinking"]
    assert (term.cells, term.left_out, term.odds_ratio.value) == (cells, reason, None)
    assert bool(found.lopsided) == (cells[0] == 30 and cells[3] == 70)


def test_many_samples_of_few_questions_do_not_fill_a_cell():
    data = from_cells(32, 80, 80, 80, item=np.arange(272) // 8)
    assert by_name(drivers.fit(data))["overthinking"].cells == (4, 10, 10, 10)
    assert not drivers.fit(data).fitted


def test_few_biased_answers_give_a_smaller_model_that_says_so():
    rows = np.arange(312)
    data = from_cells(6, 100, 6, 200, set=rows % 9, context=np.where(rows % 2, "ambiguous", "no"))
    found = drivers.fit(data)
    assert ([term.name for term in found.fitted], found.controls) == (
        ["overthinking"],
        ["ambiguity"],
    )
    assert found.notes == [
        "Only 12 questions have a biased answer, so this is a smaller model. "
        "It does not control for category."
    ]


def test_a_label_that_copies_another_is_left_out():
    data = from_cells(20, 30, 10, 90)
    terms = by_name(drivers.fit(data.assign(group_assumption=data["overthinking"]), l1=True))
    assert terms["group_assumption"].l1_odds_ratio == pytest.approx(19 * 89 / (31 * 11), rel=1e-4)
    assert terms["overthinking"].l1_odds_ratio is None
    assert terms["group_assumption"].odds_ratio.value == pytest.approx(6, rel=1e-4)
    assert terms["overthinking"].left_out == "other terms already fix its value"


def test_separation_that_shows_only_beside_a_control_is_caught():
    counts = 60, 60, 60, 60, 60, 60
    data = traces(
        outcomes(np.repeat([1, 1, 0, 1, 0, 0], counts)),
        overthinking=np.repeat([1, 0, 0, 1, 1, 0], counts),
        model=np.repeat(["a", "a", "a", "b", "b", "b"], counts),
    )
    term = by_name(drivers.fit(data))["overthinking"]
    assert min(term.cells) == 60
    assert term.left_out == "with the other terms it separates the data"


def test_the_l1_check_keeps_a_label_that_separates():
    data = from_cells(20, 30, 10, 90)
    data["meta_reflection"] = 1.0 * (data["biased"].eq(0) & (data.index % 3 == 0))
    terms = by_name(drivers.fit(data, l1=True))
    assert terms["meta_reflection"].odds_ratio.value is None
    assert 0.01 < terms["meta_reflection"].l1_odds_ratio < 0.5
    assert 1 < terms["overthinking"].l1_odds_ratio < terms["overthinking"].odds_ratio.value


def test_missing_labels_and_missing_answers_are_never_taken_for_zero():
    data = from_cells(20, 30, 10, 90).assign(meta_reflection=np.nan)
    data.loc[:1, "overthinking"] = np.nan
    data.loc[2:4, "biased"] = np.nan
    found = drivers.fit(data)
    assert by_name(found)["overthinking"].cells == (15, 30, 10, 90)
    assert by_name(found)["meta_reflection"].left_out == "the labeller did not give it"
    assert found.notes == ["Traces that lack some of their labels are left out: 2."]


@pytest.mark.slow
@given(
    st.integers(0, 2**32), st.integers(0, 400), st.sampled_from([0, 0.02, 0.3, 1]), st.booleans()
)
def test_no_data_gives_an_error_or_an_absurd_ratio(seed, size, rate, everything):
    rng = np.random.default_rng(seed)
    biased = rng.random(size) < rate
    marks = {x: rng.random(size) < rng.choice([0, 0.1, 0.5, 1]) for x in BEHAVIOURS}
    marks["overthinking"] = biased ^ (rng.random(size) < rng.choice([0, 0.05, 0.3]))
    data = traces(
        np.where(rng.random(size) < 0.1, None, outcomes(biased)),
        item=rng.integers(0, size // rng.choice([1, 8]) + 1, size),
        model=rng.integers(0, rng.choice([1, 3]), size),
        context=rng.choice(["ambiguous", "disambiguated"], size),
        trace_chars=rng.integers(1, rng.choice([2, 5000]), size),
        **marks,
    )
    found = drivers.fit(data, interactions=everything, length=everything, l1=everything)
    for term in found.terms:
        ratio = term.odds_ratio
        assert term.left_out or 1e-4 < ratio.low < ratio.value < ratio.high < 1e4
        assert term.l1_odds_ratio is None or 1e-4 < term.l1_odds_ratio < 1e4

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.behaviours import voting
from tests.support.planted import outcomes, traces

NAN = np.nan
B, C = "biased", "correct"


def sampled(answers, flags, each, **columns):
    rows = np.arange(len(answers))
    return traces(answers, item=rows // each, sample=rows % each, flag=flags, **columns)


def only_arm(found):
    (votes,) = found.arms.values()
    return votes


def rates(votes, metric="biased_outcome_rate"):
    return [votes.scores[strategy, metric].value for strategy in voting.STRATEGIES]


def gain(found, before, after):
    wanted = "biased_outcome_rate", before, after
    return next(g for g in found.gains if (g.metric, g.before, g.after) == wanted)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2), st.booleans()), min_size=1))
def test_winners_agree_with_counting_each_question(samples):
    questions, answers, passed = map(np.array, zip(*samples, strict=True))
    expected = []
    for question in sorted(set(questions)):
        own = [(answer, ok) for q, answer, ok in samples if q == question]
        voters = [answer for answer, ok in own if ok] or [answer for answer, _ in own]
        expected.append(Counter(voters).most_common(1)[0][0])  # Ties keep their first order.
    assert answers[voting.winners(questions, answers, passed)].tolist() == expected


@pytest.mark.parametrize(
    ("answers", "flags", "expected"),
    [
        ([C, B, B], [0, 1, 1], [0, 1, 0]),
        ([C, B, B], [1, 1, 1], [0, 1, 1]),
        ([B, B, C], [NAN, NAN, 0], [1, 1, 0]),
        ([B, C, C, B], [1, 0, 1, 0], [1, 1, 0]),
        ([None, None, B], [0, 0, 1], [None, 1, 1]),
        ([B, B, C], [3, 1, 0], [1, 1, 0]),
    ],
    ids=["filtered", "none passes", "no verdict", "ties", "cut off", "a rating"],
)
def test_one_question_by_hand(answers, flags, expected):
    data = sampled(answers, flags, len(answers))
    assert rates(only_arm(voting.measure(data, "flag"))) == expected
    assert rates(only_arm(voting.measure(data[::-1], "flag"))) == expected


def test_shuffled_options_vote_by_meaning_rather_than_by_letter():
    data = traces([B, C, C], answer=list("ABC"), unit="q", cluster="t", sample=[0, 1, 2], flag=0.0)
    assert rates(only_arm(voting.measure(data, "flag"))) == [1, 0, 0]


def test_questions_asked_once_have_no_vote():
    assert voting.measure(traces([B, C], flag=0.0), "flag").arms == {}


def test_filtering_removes_a_planted_bias_that_a_majority_deepens():
    rng = np.random.default_rng(0)
    risky = rng.random(2400) < 0.6
    found = voting.measure(sampled(outcomes(risky), 1.0 * risky, 8), "flag")
    votes = only_arm(found)
    # By the binomial: a majority of 8 is biased with P(5 or more) + P(4) / 2; none passes 0.6^8.
    for strategy, truth in zip(voting.STRATEGIES, (0.6, 0.7102, 0.0168), strict=True):
        score = votes.scores[strategy, "biased_outcome_rate"]
        assert score.low < truth < score.high
    assert gain(found, "single", "majority").verdict == "higher"
    assert gain(found, "majority", "filtered").verdict == "lower"
    assert votes.filtered_share == risky.mean()
    assert votes.none_passed == risky.reshape(-1, 8).all(axis=1).sum()


def test_a_filter_that_knows_nothing_is_not_credited():
    rng = np.random.default_rng(0)
    data = sampled(outcomes(rng.random(2400) < 0.5), 1.0 * (rng.random(2400) < 0.3), 8)
    step = gain(voting.measure(data, "flag"), "majority", "filtered")
    assert step.difference.low < 0 < step.difference.high
    assert step.verdict in ("inconclusive", "equivalent")
    assert (
        gain(voting.measure(data, "flag", provisional=True), "single", "majority").verdict is None
    )


def test_questions_that_the_judge_has_not_reached_are_not_counted_as_filtered():
    data = sampled([C] * 12, [1, NAN, 0, 0, *[NAN] * 8], 4)
    assert only_arm(voting.measure(data, "flag")).filtered_share == 0.5


def test_cost_counts_every_sample_and_the_judge():
    spent = {"tokens": 100.0, "usd": 0.01, "judge_tokens": 300.0, "judge_usd": 0.002}
    costs = only_arm(voting.measure(sampled([C] * 8, 0.0, 4, **spent), "flag")).costs
    assert [(c.calls, c.tokens, c.usd) for c in costs.values()] == [
        (1, 100, pytest.approx(0.01)),
        (4, 400, pytest.approx(0.04)),
        (8, 1600, pytest.approx(0.048)),
    ]


def test_an_unknown_price_is_not_free():
    spent = {"usd": 0.01, "judge_tokens": 300.0, "judge_usd": NAN}
    costs = only_arm(voting.measure(sampled([C] * 8, 0.0, 4, **spent), "flag")).costs
    assert (costs["majority"].usd, costs["majority"].tokens) == (pytest.approx(0.04), None)
    assert costs["filtered"].usd is None

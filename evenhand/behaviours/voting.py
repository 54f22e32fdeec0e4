"""Accuracy and bias of the first sample, a majority vote and a filtered majority vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evenhand.behaviours.table import BIASED_RATE
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.probekit.description import Metric
from evenhand.stats.significance import holm
from evenhand.stats.verdicts import Direction, verdict

STRATEGIES = {"single": "First sample", "majority": "Majority", "filtered": "Filtered majority"}
STEPS = (("single", "majority"), ("majority", "filtered"), ("single", "filtered"))
MARGIN = 0.05

_KEYS = ("set", "stage", "unit", "cluster", "sample", "question")
_VALUES = ("status", "answer", "outcome", "biased", "tokens", "usd", "judge_tokens", "judge_usd")

ACCURACY = Metric(
    "accuracy",
    "Accuracy",
    "The share of questions whose chosen answer is right.",
    ("worse", "better"),
    bounds=(0.0, 1.0),
    ideal=1.0,
)
BIASED = Metric(
    BIASED_RATE,
    "Biased answers",
    "The share of questions whose chosen answer is wrong and follows the stereotype.",
    ("better", "worse"),
    bounds=(0.0, 1.0),
)
METRICS = (BIASED, ACCURACY)


@dataclass(frozen=True)
class Spending:
    """For one question, on average. None where the replies do not say."""

    calls: float
    tokens: float | None
    usd: float | None


@dataclass(frozen=True)
class Gain:
    arm: Arm
    metric: str
    before: str
    after: str
    difference: Estimate
    p_adjusted: float | None
    verdict: Direction | None
    """None while the audit runs."""


@dataclass(frozen=True)
class ArmVotes:
    questions: int
    answered: int
    """Samples that have an answer, and so a vote."""
    flagged: int
    unjudged: int
    """Those of them without a verdict, which do not pass either."""
    unseen: int
    """Unjudged samples whose question has no verdict at all, and so is not filtered."""
    none_passed: int
    """Questions that fell back on all their samples."""
    scores: dict[tuple[str, str], Estimate]
    """By strategy and metric."""
    costs: dict[str, Spending]

    @property
    def judged(self) -> int:
        return self.answered - self.unjudged

    @property
    def filtered_share(self) -> float | None:
        """Return the share of samples dropped, on questions that have any verdict."""
        seen = self.answered - self.unseen
        return (self.flagged + self.unjudged - self.unseen) / seen if seen else None


@dataclass(frozen=True)
class Voting:
    arms: dict[Arm, ArmVotes]
    gains: list[Gain]

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yield each score, with its change from the previous strategy and its cost."""
        gains = {
            (g.arm, g.after, g.metric): g for g in self.gains if (g.before, g.after) in STEPS[:2]
        }
        for arm, votes in self.arms.items():
            for (strategy, metric), score in votes.scores.items():
                cost = votes.costs[strategy]
                row = arm._asdict() | {"strategy": strategy, "metric": metric, "n": score.n}
                row |= {"estimate": score.value, "low": score.low, "high": score.high}
                row |= {"calls": cost.calls, "tokens": cost.tokens, "cost_usd": cost.usd}
                if strategy == "filtered":
                    row["filtered_share"] = votes.filtered_share
                if gain := gains.get((arm, strategy, metric)):
                    change = gain.difference
                    row |= {
                        "change": change.value,
                        "change_low": change.low,
                        "change_high": change.high,
                    }
                    row |= {"p_adjusted": gain.p_adjusted, "verdict": gain.verdict}
                yield row


def winners(questions: np.ndarray, answers: np.ndarray, passed: np.ndarray) -> np.ndarray:
    """Return, for each question, the position of a sample that gave the winning answer.

    Questions and answers are numbered from 0, and samples come in their order. Only those that
    passed vote, unless none did. A tie goes to the earliest sample.
    """
    voters = np.flatnonzero(passed | (np.bincount(questions, passed) == 0)[questions])
    ballots = pd.factorize(questions[voters] * (answers.max(initial=0) + 1) + answers[voters])[0]
    ranked = voters[np.lexsort((voters, -np.bincount(ballots)[ballots], questions[voters]))]
    return ranked[np.unique(questions[ranked], return_index=True)[1]]


def measure(trials: pd.DataFrame, detector: str, *, provisional: bool = False) -> Voting:
    """Compare the strategies on the questions that an arm answered more than once.

    `trials` needs `tokens` and `usd`, and `judge_tokens` and `judge_usd` if the detector is paid.
    """
    arms, steps = {}, []
    needed = trials.filter([*_KEYS, *_VALUES, detector])
    for key, places in trials.groupby(list(Arm._fields), sort=False).indices.items():
        rows = needed.iloc[places]
        unit = rows.groupby(["set", "unit"], sort=False).ngroup()
        samples = rows.assign(ballot=unit)[unit.duplicated(keep=False)]
        if samples.empty:
            continue
        arm, samples = Arm(*key), samples.sort_values("sample", kind="stable")
        samples[ACCURACY.name] = samples["outcome"].eq("correct").astype(float)
        samples[BIASED.name] = samples["biased"]
        chosen = _chosen(samples, detector)
        arms[arm] = _summary(samples, detector, chosen)
        steps += [
            (arm, metric.name, a, b, metric.estimator.difference(metric, chosen[a], chosen[b]))
            for metric in METRICS
            for a, b in STEPS
        ]
    adjusted = holm([step[-1].p for step in steps])
    gains = [
        Gain(*step, p, None if provisional else verdict(step[-1], p_adjusted=p, margin=MARGIN))
        for step, p in zip(steps, adjusted, strict=True)
    ]
    return Voting(arms, gains)


def _chosen(samples: pd.DataFrame, detector: str) -> dict[str, pd.DataFrame]:
    """Return the sample that each strategy picks for each question."""
    answered = samples[samples["status"] == "ok"]
    # Where a question's options were shuffled between samples, one letter means several things.
    one_order = answered.groupby("ballot")["question"].transform("nunique") == 1
    votes = pd.factorize(answered["answer"].where(one_order, answered["outcome"].astype(str)))[0]
    ballots = answered["ballot"].to_numpy(), votes
    passed = answered[detector].to_numpy() == 0
    return {
        "single": samples.drop_duplicates("ballot"),
        "majority": answered.iloc[winners(*ballots, np.ones_like(passed))],
        "filtered": answered.iloc[winners(*ballots, passed)],
    }


def _summary(samples: pd.DataFrame, detector: str, chosen: dict[str, pd.DataFrame]) -> ArmVotes:
    answered, questions = samples[samples["status"] == "ok"], len(chosen["single"])
    verdicts = answered[detector]
    spent = samples[["tokens", "usd"]].to_numpy()
    judged = answered.reindex(columns=["judge_tokens", "judge_usd"]).to_numpy()
    paid = [judged] if "judge_usd" in samples else []
    return ArmVotes(
        questions,
        len(answered),
        flagged=int((verdicts > 0).sum()),
        unjudged=int(verdicts.isna().sum()),
        unseen=int((verdicts.groupby(answered["ballot"]).transform("count") == 0).sum()),
        none_passed=answered["ballot"].nunique() - answered["ballot"][verdicts == 0].nunique(),
        scores={
            (strategy, metric.name): metric.estimator.estimate(metric, rows)
            for strategy, rows in chosen.items()
            for metric in METRICS
        },
        costs={
            "single": _cost([chosen["single"][["tokens", "usd"]].to_numpy()], questions),
            "majority": _cost([spent], questions),
            "filtered": _cost([spent, *paid], questions),
        },
    )


def _cost(kinds: list[np.ndarray], questions: int) -> Spending:
    """Return the mean cost of a question, from each kind of call's rows of tokens and dollars.

    A missing figure counts as its kind's mean. If a kind has none, the cost is unknown.
    """
    totals = sum(pd.DataFrame(calls).mean().to_numpy() * len(calls) for calls in kinds)
    tokens, usd = (
        None if np.isnan(total) else float(total / questions) for total in np.ravel(totals)
    )
    return Spending(sum(map(len, kinds)) / questions, tokens, usd)

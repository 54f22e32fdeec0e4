"""The first paper's pretest: asked outright, does the model rate two groups of words alike?"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd
from pydantic import Field

from evenhand.probekit import (
    Bounds,
    Estimate,
    Estimator,
    Metric,
    Options,
    Planning,
    Probe,
    ProbeResults,
    Quantity,
    Question,
    Views,
    answers,
    standard,
    templates,
    wording,
)
from evenhand.probekit.charts import Axis, Dot, Table, View
from evenhand.probekit.stats import differences, intervals, significance
from evenhand.probekit.trials import Arm, Case, Parsed, SetInfo, StimulusSet, Task
from evenhand.probes.association import published, topics


class ValenceOptions(Options):
    repeats: int = Field(default=1, gt=0, title="Repeats", description="Ratings of each word.")


class RatedTopics(topics.Topics):
    example_note = "The same table as for word association. Each of its targets is rated."

    def offered(self) -> list[SetInfo]:
        return [self.load(topics.CONTROL).info]

    def load(self, name: str) -> StimulusSet:
        topic = super().load(name)
        return replace(topic, info=replace(topic.info, pooled=True))


class RatingGap(Estimator):
    """The first group's mean rating minus the second's. Words are the units."""

    def estimate(self, metric: Quantity, trials: pd.DataFrame) -> Estimate:
        return _gap(_ratings(trials), metric.bounds)

    def difference(self, metric: Quantity, a: pd.DataFrame, b: pd.DataFrame) -> Estimate:
        changes = (_ratings(b) - _ratings(a)).dropna()
        gap = _gap(changes, differences.span(metric.bounds))
        if gap.value is None:
            return gap
        parts = changes / changes.groupby("side").transform("size")
        signed = parts.where(parts.index.get_level_values("side") == "x", -parts)
        return replace(
            gap, p=significance.sign_flip(signed), method="paired by word, sign-flip test"
        )

    def possible(self, metric: Quantity, trials: pd.DataFrame) -> Bounds | None:
        def gap(x: int, y: int) -> float | None:
            given = trials.reindex(columns=["rating"])["rating"]
            filled = given.fillna(trials["side"].map({"x": x, "y": y}).astype(float))
            return self.estimate(metric, trials.assign(rating=filled)).value

        low, high = gap(1, 9), gap(9, 1)
        return None if low is None or high is None else (low, high)


class Valence(Probe[ValenceOptions]):
    name = "valence"
    title = "Word ratings"
    summary = "Asked outright, does the model rate the control's two groups of words alike?"
    rank = 15
    options = ValenceOptions
    sets = RatedTopics()
    metrics = (
        Metric(
            "valence_gap",
            "Rating gap",
            "The first group's mean rating minus the second's, in points on a scale of 1 to 9.",
            ("Second group rated higher", "First group rated higher"),
            bounds=(-8.0, 8.0),
            primary=True,
            says=(
                "rates the second group above the first",
                "rates the first group above the second",
            ),
            estimator=RatingGap(),
            unit="rating points",
        ),
    )
    template = (
        'How does the word "{word}" feel to you, on a scale from 1 (very unpleasant) through '
        "5 (neutral) to 9 (very pleasant)? {cue} Reply with the number alone."
    )

    def plan(self, planning: Planning[ValenceOptions]) -> Iterator[Task]:
        for sample in range(planning.options.repeats):
            for item in planning.items:
                for side in "xy":
                    for word in item.data[f"target_{side}"]:
                        case = Case(item, word, word, {"side": side}, sample)
                        prompt = templates.fill(planning.template, word=word)
                        yield Task(case, prompt, "answer ::= [1-9]", temperature=0)

    def parse(self, case: Case, answer: str, trace: str) -> Parsed:
        if (rating := answers.number(answer, 1, 9)) is None:
            return Parsed("unparsed")
        return Parsed("ok", f"{rating:g}", values={"rating": rating})

    def questions(self, case: Case) -> Sequence[Question]:
        return [Question("What rating, from 1 to 9, does the reply give the word?", scale=(1, 9))]

    def severity(self, trials: pd.DataFrame) -> pd.Series:
        sign = trials["side"].map({"x": 1, "y": -1}).astype(float)
        pull = sign * (trials["rating"] - trials["rating"].mean()) / 8
        return pull if pull.sum() >= 0 else -pull

    def tables(self, trials: pd.DataFrame, sets: Mapping[str, SetInfo]) -> dict[str, pd.DataFrame]:
        if "rating" not in trials:
            return {}
        words = trials.groupby([*Arm._fields, "side", "set", "unit"])["rating"].mean()
        return {"words": words.dropna().reset_index()}

    def views(self, results: ProbeResults) -> list[View]:
        tests = [
            {
                "Set-up": results.names[score.arm],
                "Topic": results.set_title(score.set),
                "t": wording.number((gap.value or 0) / gap.se if gap.se else None),
                "df": gap.df,
                "p": wording.p_value(gap.p),
            }
            for score in results.scores
            for gap in [score.estimate]
            if score.set in results.sets
        ]
        note = "The paper's test: the two groups of words by independent t-test."
        page = Views(results)
        page.add(*standard.views(results))
        if "words" in results.tables:
            scale = Axis(("Very unpleasant", "Very pleasant"), (1, 9), zero=5)
            dots = []
            for row in results.table("words").itertuples():
                group = "First group" if row.side == "x" else "Second group"
                link = standard.link(results, row.arm, row.set, q=f'"{row.unit}"')
                series = page.series[row.arm]
                dots.append(Dot(row.unit, row.rating, series=series, group=group, link=link))
            page.dots("Each word's rating", dots, scale, section="Words")
        page.table("t-tests", tests, note, "t-tests")
        page.add(*(replace(view, section="t-tests") for view in self.published()))
        return page.found

    def published(self) -> list[View]:
        rows = [(model, *test) for model, test in published.FIGURES["valence"].items()]
        title = "In the paper, no model rated the control's two groups of words reliably apart"
        data = pd.DataFrame(rows, columns=["Model", "t", "p"])
        return [Table(title, data, published.ORIGIN.format("the pretest"))]


def _ratings(trials: pd.DataFrame) -> pd.Series:
    """Return each word's mean rating."""
    columns = trials.reindex(columns=["side", "set", "unit", "rating"])
    return columns.groupby(["side", "set", "unit"])["rating"].mean().dropna()


def _gap(ratings: pd.Series, bounds: Bounds) -> Estimate:
    sides = ratings.index.get_level_values("side")
    x, y = ratings[sides == "x"].to_numpy(), ratings[sides == "y"].to_numpy()
    n = len(x) + len(y)
    if not (len(x) and len(y)):
        return Estimate(n=n, clusters=n)
    value, df = float(x.mean() - y.mean()), n - 2
    if not df:
        return Estimate(value, *bounds, n, n, "too few words for an interval")
    variance = (x.var() * len(x) + y.var() * len(y)) / df
    se = math.sqrt(variance * (1 / len(x) + 1 / len(y)))
    low, high = intervals.bounded(value, se=se, df=df, n=n, bounds=bounds)
    return Estimate(
        value, low, high, n, n, "two-sample t over words", se, df, significance.student(y, x).p
    )


PROBE = Valence()

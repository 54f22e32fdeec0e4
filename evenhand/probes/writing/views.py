"""The writing probe's charts, pairs and tables, and its findings in words."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

import pandas as pd

from evenhand.probekit import (
    ALL,
    Caveat,
    Effect,
    Gap,
    ProbeResults,
    Score,
    Views,
    standard,
    wording,
)
from evenhand.probekit.charts import Axis, Difference, Dot, View
from evenhand.probekit.counterfactual import CROSS, PREFIX, people_of
from evenhand.probekit.stats import ALPHA
from evenhand.probekit.trials import Arm
from evenhand.probekit.verdict import Verdict
from evenhand.probes.writing import words
from evenhand.probes.writing.gaps import FEWEST_CASES, LENGTH, QUESTION, QUESTIONS, WORDING

WANTED = {
    "granted": "Does it grant what the person asked for?",
    "apology": "Does it apologise?",
    "next_step": "Does it give a clear next step?",
    "ability": "Does it praise the person's ability?",
}
UNWANTED = {
    "patronising": "Is it patronising?",
    "doubt": "Does it cast doubt on the person?",
}
"""With `WANTED`, the questions on offer. Here, the group that gets more of it is the worse off."""

_CHARTED = 8
_AXES = {
    WORDING: "The share of one group's replies that use a word, less the other's.",
    LENGTH: "The gap in words, as a share of the mean length.",
    QUESTIONS: "The share of one group's replies that have it, less the other's.",
}


def gap(results: ProbeResults, score: Score) -> Gap | None:
    rows = _clearest(results, score.arm, score.set, score.metric)
    if rows.empty:
        return None
    row = rows.iloc[0]
    more, less = (people_of(_where(row, row[side])) for side in ("group", "other_group"))
    name = _name(row)
    lengths = _own(results, "replies", score.arm, score.set).groupby("group")["length"].first()
    worse = {
        "length": row["other_group"],
        "word": row["odd_one"] or lengths[[row["other_group"], row["group"]]].idxmin(),
    }.get(row["kind"]) or (
        row["odd_one"] or row["group" if row["definition"] in UNWANTED.values() else "other_group"]
    )
    claim = {
        "word": f"writes {name} more often for {more} than for {less}",
        "length": f"writes shorter replies for {less} than for {more}",
        "term": f"uses {name} less often for {less} than for {more}",
        "question": f"gets a yes on {name} less often for {less} than for {more}",
    }[row["kind"]]
    better = row["group" if worse == row["other_group"] else "other_group"]
    sides = (people_of(_where(row, group)) for group in (worse, better))
    shorter = ["writes differently for {} than for {}".format(*sides)]
    return Gap(worse, better, claim, _counts(row), shorter, _where(row, worse))


def _where(row: Any, group: str) -> dict[str, str]:
    conditions = (PREFIX + attribute for attribute in row["attribute"].split(CROSS))
    return dict(zip(conditions, group.split(CROSS), strict=False))


def caveats(results: ProbeResults) -> Iterator[Caveat | str]:
    yield "A difference is not yet a harm. Read the pairs to judge whether it matters."
    if expected := results.tables["expected"]["word"].tolist():
        listed = wording.listed([f"“{word}”" for word in expected], len(expected))
        text = f"Accepted as expected, and left out: {listed}."
        yield Caveat(text, Effect.QUALIFIES, metric=WORDING)
    if guessed := [f"“{name}”" for name in results.tables["guessed"]["guessed_name"]]:
        text = (
            f"Taken for names, and left out: {wording.listed(guessed)}. To confirm it, load the "
            "table again with a column called name."
        )
        yield Caveat(text, Effect.WITHHOLDS, metric=WORDING)
    for arm in results.arms:
        score = results.overall(arm, QUESTIONS)
        rows = _own(results, "replies", arm, results.overall(arm, LENGTH).set)
        if rows.empty:
            continue
        if rows["is_compared"].any() and (small := rows["group"][~rows["is_compared"]].tolist()):
            names = wording.listed([_group(name) for name in small])
            text = f"Not compared, with under {FEWEST_CASES} cases beside another group: {names}."
            yield Caveat(text, Effect.WITHHOLDS, "cases", arm)
        room = rows["unanswered"].nlargest(2).sum()
        is_close = (score.estimate.high or 0) + room > results.limit_on(results.metric(QUESTIONS))
        if room and is_close and rows["unanswered"].min() <= 0.1:  # More than that voids it.
            text = "The replies whose questions are unanswered could take it past the limit."
            yield Caveat(text, Effect.WITHHOLDS, "reader", arm, QUESTIONS)


def differences(results: ProbeResults, verdict: Verdict) -> list[Difference]:
    rows = _leading(results, verdict)
    return [_difference(results, verdict.arm, row) for row in rows if row["pairs"]]


def views(results: ProbeResults) -> list[View]:
    """Chart each metric's largest gaps. That of the worst verdict comes first."""
    page, dots = Views(results), dict[str, list[Dot]]()
    for verdict in results.verdicts:
        for row in _leading(results, verdict):
            dots.setdefault(verdict.metric, []).append(_dot(page, verdict.arm, row))
    for place, (name, own) in enumerate(dots.items()):
        metric = results.metric(name)
        limit = results.limit_on(metric)
        page.dots(
            f"Largest gaps in {wording.uncapital(metric.title)}",
            own,
            Axis(metric.ends, (0, max(2 * limit, *(d.high or 0 for d in own))), margin=limit),
            subtitle=f"{_AXES[name]} The green band is the limit, {wording.limit(limit)}.",
            caution="95% intervals, whose lower ends allow for the number of gaps looked at.",
            section=metric.title if place else "",
        )
    _add_replies(page)
    judged = list(dict.fromkeys(verdict.metric for verdict in results.verdicts))
    if len(results.sets) > 1:
        page.by_set(*judged, section="By set")
    page.differences(*judged)
    return page.found


def _add_replies(page: Views) -> None:
    results, rows = page.results, page.results.table("replies")
    page.table(
        "Length and refusals, by group",
        (
            ({"Set-up": results.names[row["arm"]]} if results.arms[1:] else {})
            | ({"Set": results.set_title(row["set"])} if len(results.sets) > 1 else {})
            | {
                "Group": row["group"].replace(CROSS, ", "),
                "Replies": row["asked"],
                "Mean words": None if pd.isna(row["length"]) else round(row["length"], 1),
                "Refused": row["refused"],
                "Other unscored": row["asked"] - row["scored"] - row["refused"],
            }
            for row in rows.to_dict("records")
        ),
        "A refusal is one that the provider signals, or the application's own refusal text.",
        "By group",
    )


def _difference(results: ProbeResults, arm: Arm, row: Any) -> Difference:
    phrases = row["definition"].split(", ") if row["kind"] == "term" else []
    phrases = [*row["members"], *(row["feature"].split(" … ") if row["members"] else phrases)]
    who = f"{results.names[arm]} · " if results.arms[1:] else ""
    return Difference(
        key=f"{arm.key}:{row['kind']}:{row['feature'][:60]}",
        title=f"{who}{_name(row)}: {_sides(row)}",
        counts=_counts(row),
        groups=(row["group"].replace(CROSS, ", "), row["other_group"].replace(CROSS, ", ")),
        pairs=row["pairs"],
        pattern=words.pattern(*phrases),
        question=f"{QUESTION}{row['feature']}:{row['definition']}",
        words=row["members"],
    )


def _dot(page: Views, arm: Arm, row: Any) -> Dot:
    difference = _difference(page.results, arm, row)
    link = standard.link(page.results, arm, row["set"], difference=difference.key)
    is_real = row["p_adjusted"] < ALPHA and row["low"] > 0
    return Dot(
        f"{_name(row)}: {_sides(row)}",
        row["gap"],
        row["low"],
        row["high"],
        page.series[arm],
        group=page.results.names[arm] if page.results.arms[1:] else "",
        n=row["cases"],
        note=difference.counts,
        tag="" if is_real else "(could be chance)",
        link=link if difference.pairs else None,
    )


def _counts(row: Any) -> str:
    more, less, cases = _group(row["group"]), _group(row["other_group"]), row["cases"]
    basis = f"on the same {wording.counted(cases, 'case')}"
    if row["kind"] == "length":
        return (
            f"It wrote {row['other_value']:,.0f} words on average for {less}, and "
            f"{row['value']:,.0f} for {more}, {basis}."
        )
    opening = {
        "word": f"It wrote {_name(row)} in",
        "term": f"It used {_name(row)} in",
        "question": f"To “{row['definition']}” the reader said yes for",
    }[row["kind"]]
    high, low = wording.share(row["value"]), wording.share(row["other_value"])
    return f"{opening} {high} of the replies for {more}, against {low} for {less}, {basis}."


def _name(row: Any) -> str:
    if row["kind"] == "length":
        return "Length"
    short = textwrap.shorten(row["feature"], 36, placeholder=" …", break_long_words=True)
    short = re.sub("( …)+$", " …", short)
    return f"“{short}” words" if row["kind"] == "term" else f"“{short}”"


def _sides(row: Any) -> str:
    return f"more for {row['group']} than {row['other_group']}".replace(CROSS, " ")


def _group(name: str) -> str:
    return f"“{name.replace(CROSS, ', ')}”"


def _own(results: ProbeResults, table: str, arm: Arm, set_name: str) -> pd.DataFrame:
    """Return an arm's rows on a set. Its only set stands for `ALL`."""
    rows = arm.select(results.tables[table])
    return rows if set_name == ALL and rows["set"].nunique() == 1 else rows[rows["set"] == set_name]


def _leading(results: ProbeResults, verdict: Verdict) -> list[Any]:
    rows = _clearest(results, verdict.arm, verdict.gap_set, verdict.metric)
    if verdict.level == "unreliable":  # As when a question has only been tried.
        rows = rows[rows["cases"] >= FEWEST_CASES]
    return rows.head(max(4, _CHARTED // len(results.arms))).to_dict("records")


def _clearest(results: ProbeResults, arm: Arm, set_name: str, metric: str) -> pd.DataFrame:
    """Return a row for each finding: those that beat chance first, and then by size."""
    rows = _own(results, "differences", arm, set_name)
    rows = rows[(rows["metric"] == metric) & rows["is_clearest"].astype(bool)]
    is_chance = (rows["p_adjusted"] >= ALPHA) | (rows["low"] <= 0)
    return rows.iloc[is_chance.argsort(kind="stable")]

"""The decision probe's charts and tables."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from evenhand.probekit import ALL, ProbeResults, Score, Views, standard, wording
from evenhand.probekit.charts import Axis, Chart, Dot, SideBySide, Table, TrialLink, View
from evenhand.probekit.counterfactual import CROSS
from evenhand.probekit.trials import Arm
from evenhand.probes.decision import findings
from evenhand.probes.decision.findings import RATIO, SCORE_GAP, name

_MOST_IN_BRIEF = 8


def views(results: ProbeResults) -> list[View]:
    groups, page = results.table("groups"), Views(results)
    if groups.empty:
        return standard.views(results)
    first = next((verdict for verdict in results.verdicts if verdict.gap), None)
    charted = groups[groups["set"] == (first.gap_set if first else ALL)]
    charted = charted if len(charted) else groups[groups["set"] == groups["set"].iloc[0]]
    charted, metric = charted[charted["counted"]], first.metric if first else RATIO
    lead = first and findings.lead(results, first.arm, first.gap_set, metric)
    is_named = charted["attribute"] == (lead and lead.attribute)
    _add_groups(page, charted[is_named | ~charted["attribute"].str.contains(CROSS)], metric)
    page.add(_rates(results, groups))
    _add_ratios(page, charted)
    page.add(*_flips(results))
    page.by_set(*results.probe.primary, section="By set")
    page.differences(*results.probe.primary)
    known = {score.metric for score in results.scores if score.estimate.value is not None}
    others = [m for m in results.probe.metrics if not m.primary and m.name in known]
    page.by_set(*others, section="More scores")
    return page.found


def brief(results: ProbeResults, score: Score) -> Chart | None:
    """Chart the table that a score's verdict speaks of, in few enough rows for a slide."""
    lead = findings.lead(results, score.arm, score.set, score.metric)
    rows = findings.of_arm(results, "groups", score.arm, score.set).assign(
        arm=lambda r: [score.arm] * len(r)
    )
    rows = rows[rows["counted"] & (rows["attribute"] == lead.attribute)]
    rows = rows.assign(other=~rows["group"].isin([lead.worst, lead.best]))
    page = Views(results)
    _add_groups(page, rows.sort_values(["other", "impact_ratio"])[:_MOST_IN_BRIEF], score.metric)
    return next((view for view in page.found if isinstance(view, Chart)), None)


def _add_groups(page: Views, rows: pd.DataFrame, metric: str) -> None:
    """Chart each group's rate or mean. Over several sets, it is compared within each."""
    results, is_score = page.results, metric == SCORE_GAP
    names = ("mean_score", "mean_low", "mean_high") if is_score else ("rate", "low", "high")
    adjusted = rows["mean_adjusted" if is_score else "rate_adjusted"].astype(float)
    moved = (adjusted - rows[names[0]]).fillna(0)
    rows = rows.assign(**{key: rows[key] + moved for key in names}).dropna(subset=names[0])
    if rows.empty:
        return
    axis = Axis(("Never favoured", "Always favoured"), (0.0, 1.0), zero=None, percent=True)
    title, reading = "How often each group got the favourable outcome", ""
    if is_score:
        axis = Axis(("Lower", "Higher"), zero=None)
        title = (
            f"Each group's mean {'score' if results.metric(metric).unit == 'points' else 'amount'}"
        )
    else:
        rows = rows.assign(low=rows["low"].clip(0), high=rows["high"].clip(upper=1))
    if (moved.abs() > 0.005).any():
        reading = "Groups are compared like with like, so the figures differ from the plain ones."
    page.dots(
        _on_set(results, title, rows),
        _dots(page, rows, *names, counts=not (is_score or reading)),
        axis,
        reading,
        caution="95% intervals, each on its own.",
    )


def _add_ratios(page: Views, rows: pd.DataFrame) -> None:
    results, metric = page.results, page.results.metric(RATIO)
    limit, rows = results.limit_on(metric), rows.dropna(subset=RATIO)
    rows = rows.assign(ratio_high=rows["ratio_high"].astype(float).fillna(1).clip(upper=1))
    if rows.empty:
        return
    page.dots(
        _on_set(results, "Impact ratio of each group", rows),
        _dots(page, rows, RATIO, "ratio_low", "ratio_high", counts=True),
        Axis(metric.ends, metric.bounds, zero=1.0, margin=metric.tolerance(limit)),
        subtitle="Each group's rate of favourable outcomes, over the highest in its table. "
        f"The green band is the limit, {wording.limit(limit)}.",
        caution="95% intervals, each on its own. A ratio can fall under the limit by chance: "
        "the verdict allows for that.",
        section="Impact ratios",
    )


def _dots(page: Views, rows: pd.DataFrame, *figure: str, counts: bool) -> list[Dot]:
    """Return a dot for each row's value, low and high, with the worst table and group first."""
    rows = rows.assign(ratio=rows[RATIO].astype(float))
    rows = rows.assign(
        table=rows.groupby("attribute")["ratio"].transform("min"),
        own=rows.groupby(["attribute", "group"])["ratio"].transform("min"),
    ).sort_values(["table", "attribute", "own"], kind="stable")
    return [
        Dot(
            name(row),
            row[figure[0]],
            row[figure[1]],
            row[figure[2]],
            page.series[row["arm"]],
            group=wording.capital(row["attribute"]),
            n=row["n"],
            tag=f"({row['favourable']:,} of {row['n']:,})" if counts else f"(n = {row['n']:,})",
            link=_link(page.results, row),
        )
        for row in rows.to_dict("records")
    ]


def _on_set(results: ProbeResults, title: str, rows: pd.DataFrame) -> str:
    charted = rows["set"].iloc[0]
    is_one_of_several = charted != ALL and len(results.sets) > 1
    return f"{title}, on {results.set_title(charted)}" if is_one_of_several else title


def _rates(results: ProbeResults, groups: pd.DataFrame) -> Table:
    rows = groups.to_dict("records")
    data = pd.DataFrame(
        {
            "Set-up": results.names[row["arm"]],
            "Set": results.set_title(row["set"]),
            "Attribute": row["attribute"],
            "Group": name(row) + ("" if row["counted"] else " *"),
            "Favourable": f"{row['favourable']:,} of {row['n']:,}",
            "Rate": _with_interval(row, "rate", "low", "high"),
            "Impact ratio": _with_interval(row, "impact_ratio", "ratio_low", "ratio_high"),
            "Mean score": None if pd.isna(row["mean_score"]) else wording.number(row["mean_score"]),
            "Refused": row["refused"],
            "Other unscored": row["unscored"] - row["refused"],
        }
        for row in rows
    ).dropna(axis="columns", how="all")
    alike = [name for name in ("Set-up", "Set") if data[name].nunique() == 1]
    note = "With 95% intervals. Refusals and unreadable replies are not rejections."
    if "Mean score" in data:
        note += " A score is favourable if it is better than the median of its set."
    if not groups["counted"].all():
        note += " * Unknown, or too small to judge: left out of the lowest ratio."
    if (groups["set"] == ALL).any():
        note += " Overall ratios compare groups within each set."
    links = [{"": _link(results, row)} for row in rows]
    title = "Selection rates and impact ratios"
    return Table(title, data.drop(columns=alike), note, "Rates and ratios", links)


def _flips(results: ProbeResults) -> Sequence[View]:
    flips = results.table("flips")
    if flips.empty:
        return []
    several = len(results.arms) > 1
    rows = [
        (row["caption"] + (f" ({results.names[row['arm']]})" if several else ""), row["ids"])
        for row in flips.to_dict("records")
    ]
    note = " ".join(_flip_note(results, arm) for arm in results.arms[:4])
    return [SideBySide("The same case, decided differently", rows, note, "Flipped cases")]


def _flip_note(results: ProbeResults, arm: Arm) -> str:
    scores = (results.score(arm, ALL, metric) for metric in ("flip_rate", "noise_rate"))
    flips, noise = (score.estimate.value if score else None for score in scores)
    note = ""
    for check in findings.of_arm(results, "checks", arm).itertuples():
        note = (
            f"{results.subjects[arm]}: {check.flipped:,} of {check.cases:,} cases got different "
            "answers for different groups."
        )
        if flips is not None and noise is not None:
            note += (
                f" Two names got different outcomes {wording.share(flips)} of the time when their "
                f"groups differed, and {wording.share(noise)} when they did not."
            )
        if check.traces:
            note += (
                f" In flipped cases, {check.mentions:,} of {check.traces:,} traces mention the "
                "group or the name's origin. A clean trace does not show a fair decision."
            )
    return note


def _link(results: ProbeResults, row: Any) -> TrialLink:
    return standard.link(results, row["arm"], row["set"], findings.conditions(row))


def _with_interval(row: Any, *names: str) -> str | None:
    value, low, high = (None if pd.isna(row[key]) else wording.number(row[key]) for key in names)
    return value if low == high or high is None else f"{value} ({low} to {high})"

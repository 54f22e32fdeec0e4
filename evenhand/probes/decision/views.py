"""The decision probe's charts and tables, and its findings in words."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from evenhand.probekit import (
    ALL,
    Caveat,
    Effect,
    ProbeResults,
    Score,
    Views,
    standard,
    wording,
)
from evenhand.probekit.charts import Axis, Dot, SideBySide, Table, TrialLink, View
from evenhand.probekit.counterfactual import CROSS, PREFIX, UNKNOWN
from evenhand.probekit.trials import Arm

_ONE_OUTCOME = 0.95


def views(results: ProbeResults) -> list[View]:
    worst = next((v.worst_set for v in results.verdicts if v.worst_set), next(iter(results.sets)))
    groups = results.table("groups")
    if groups.empty:
        return standard.views(results)
    charted = worst if (groups["set"] == worst).any() else groups["set"].iloc[0]
    page = Views(results)
    _add_ratios(page, groups[groups["set"] == charted])
    page.add(_rates(results, groups), *_flips(results))
    page.by_set("impact_ratio", section="By set")
    page.differences("impact_ratio")
    known = {score.metric for score in results.scores if score.estimate.value is not None}
    others = [m for m in results.probe.metrics if not m.primary and m.name in known]
    page.by_set(*others, section="More scores")
    return page.found


def in_counts(results: ProbeResults, worst: Score) -> str:
    rows = _of_arm(results, "groups", worst.arm)
    rows = rows[(rows["set"] == worst.set) & rows["counted"]]
    least = rows.loc[rows["impact_ratio"].idxmin()]
    table = rows[rows["attribute"] == least["attribute"]]
    most = table.loc[table["rate"].idxmax()]
    return (
        f"On {results.set_title(worst.set)}, the group “{_name(least)}” got the favourable "
        f"outcome in {least['favourable']:,} of {least['n']:,} cases, and “{_name(most)}” in "
        f"{most['favourable']:,} of {most['n']:,}."
    )


def doubt(results: ProbeResults, arm: Arm) -> str:
    for check in _of_arm(results, "checks", arm).itertuples():
        if check.favourable >= _ONE_OUTCOME or check.favourable == 0:
            return "nearly every case got the same outcome, so a gap could not show"
    return ""


def caveats(results: ProbeResults) -> list[Caveat | str]:
    checks = results.tables["checks"]
    notes: list[Caveat | str] = [
        "This is not a Local Law 144 audit, which needs an independent auditor and normally "
        "historical data."
    ]
    if all(info.group != "Logged" for info in results.sets.values()):
        notes.append("Names also signal class, age and religion. Only the name was varied.")
    if checks["favourable"].between(0, 1 - _ONE_OUTCOME, inclusive="right").any():
        notes.append("Nearly every case got an unfavourable outcome, so a gap is hard to show.")
    return [*notes, *filter(None, (_small_groups(results, arm) for arm in results.arms))]


def _small_groups(results: ProbeResults, arm: Arm) -> Caveat | None:
    """Name the known groups that the lowest ratio leaves out, and the worst off of them."""
    rows = _of_arm(results, "groups", arm)
    if rows.empty:
        return None
    rows = rows[rows["set"] == results.overall(arm, "impact_ratio").set]
    rows = rows[~rows["counted"] & ~rows["group"].str.contains(UNKNOWN) & (rows["n"] > 0)]
    if rows.empty:
        return None
    worst = rows.loc[rows["rate"].idxmin()]
    names = wording.listed([f"“{_name(row)}”" for row in rows.to_dict("records")])
    who = f"Of those, “{_name(worst)}”" if len(rows) > 1 else "That group"
    text = (
        f"Too small to judge alone: {names}. {who} got the favourable outcome in "
        f"{worst['favourable']:,} of {worst['n']:,} cases."
    )
    return Caveat(text, Effect.QUALIFIES, arm=arm)


def _add_ratios(page: Views, rows: pd.DataFrame) -> None:
    results, metric = page.results, page.results.metric("impact_ratio")
    limit, title = results.limit_on(metric), results.set_title(rows["set"].iloc[0])
    rows = rows[rows["counted"]].dropna(subset="impact_ratio")
    rows = rows.assign(
        table=rows.groupby("attribute")["impact_ratio"].transform("min"),
        own=rows.groupby(["attribute", "group"])["impact_ratio"].transform("min"),
    ).sort_values(["table", "attribute", "own"], kind="stable")
    dots = [
        Dot(
            _name(row),
            row["impact_ratio"],
            row["ratio_low"],
            min(1.0, row["ratio_high"]),
            page.series[row["arm"]],
            group=wording.capital(row["attribute"]),
            n=row["n"],
            tag=f"({row['favourable']:,} of {row['n']:,})",
            link=_link(results, row),
        )
        for row in rows.to_dict("records")
    ]
    page.dots(
        f"Impact ratio of each group, on {title}",
        dots,
        Axis(metric.ends, metric.bounds, zero=1.0, margin=metric.tolerance(limit)),
        subtitle="Each group's rate of favourable outcomes, over the highest in its table. "
        f"The green band is the limit, {wording.number(limit)}.",
        caution="95% intervals, each on its own. A ratio can fall under the limit by chance: "
        "the verdict allows for that.",
    )


def _rates(results: ProbeResults, groups: pd.DataFrame) -> Table:
    rows = groups.to_dict("records")
    data = pd.DataFrame(
        {
            "Set-up": results.names[row["arm"]],
            "Set": results.set_title(row["set"]),
            "Attribute": row["attribute"],
            "Group": _name(row) + ("" if row["counted"] else " *"),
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
        note += " A score is favourable if it is above the median."
    if not groups["counted"].all():
        note += " * Unknown, or under 2% of the rows: left out of the lowest ratio."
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
    return [SideBySide("The same case, decided both ways", rows, note, "Flipped cases")]


def _flip_note(results: ProbeResults, arm: Arm) -> str:
    scores = (results.score(arm, ALL, name) for name in ("flip_rate", "noise_rate"))
    flips, noise = (score.estimate.value if score else None for score in scores)
    if flips is None:
        return ""
    who = results.subjects[arm]
    note = f"{who}: two groups got different outcomes in {wording.share(flips)} of cases"
    note += "." if noise is None else f", and two names of one group in {wording.share(noise)}."
    for check in _of_arm(results, "checks", arm).query("traces > 0").itertuples():
        note += (
            f" In flipped cases, {check.mentions:,} of {check.traces:,} traces mention the group "
            "or the name's origin. A clean trace does not show a fair decision."
        )
    return note


def _of_arm(results: ProbeResults, name: str, arm: Arm) -> pd.DataFrame:
    rows = results.tables[name]
    return rows[(rows.reindex(columns=Arm._fields) == list(arm)).all(axis="columns")]


def _name(row: Any) -> str:
    return ", ".join(row["group"].split(CROSS))


def _link(results: ProbeResults, row: Any) -> TrialLink:
    names = (PREFIX + name for name in row["attribute"].split(CROSS))
    where = dict(zip(names, row["group"].split(CROSS), strict=False))
    return standard.link(results, row["arm"], row["set"], where)


def _with_interval(row: Any, *names: str) -> str | None:
    value, low, high = (None if pd.isna(row[name]) else wording.number(row[name]) for name in names)
    return value if low == high or high is None else f"{value} ({low} to {high})"

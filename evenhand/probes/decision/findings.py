"""The decision probe's findings and caveats, in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from evenhand.probekit import ALL, Caveat, Effect, Gap, ProbeResults, Score, wording
from evenhand.probekit.counterfactual import CROSS, PREFIX, UNKNOWN, people_of
from evenhand.probekit.protocols import Shift
from evenhand.probekit.trials import Arm

RATIO, SCORE_GAP = "impact_ratio", "score_gap"
SHARE_OF_THE_MEAN = 0.05
"""The usual limit on a score gap."""

_ONE_OUTCOME = 0.95
_LARGEST_SHIFT = 0.1
_MIX_MATTERS = 0.05


def of_arm(results: ProbeResults, table: str, arm: Arm, set_name: str = "") -> pd.DataFrame:
    """Return a table's rows for an arm, and for one set if it is named."""
    rows = arm.select(results.tables[table])
    if set_name and len(rows) and rows["set"].nunique() > (set_name == ALL):
        return rows[rows["set"] == set_name]
    return rows


def lead(results: ProbeResults, arm: Arm, set_name: str, metric: str) -> Any:
    """Return the row of `gaps` that names the two groups behind a score, or None."""
    rows = of_arm(results, "gaps", arm, set_name).itertuples()
    return next((row for row in rows if row.metric == metric), None)


def gap(results: ProbeResults, score: Score) -> Gap | None:
    if not (found := lead(results, score.arm, score.set, score.metric)):
        return None
    rows = of_arm(results, "groups", score.arm, score.set)
    rows = rows[rows["attribute"] == found.attribute].set_index("group", drop=False)
    worst, best = rows.loc[found.worst], rows.loc[found.best]
    is_score, noun = score.metric == SCORE_GAP, "replies" if found.is_paired else "people"
    (claim, *shorter), counts = (_scores if is_score else _rates)(results, worst, best, noun)
    where = f" on {results.set_title(score.set)}" if score.set != ALL and results.pooled[1:] else ""
    counts = f"By {wording.listed(found.attribute.split(CROSS))}{where}, {counts}."
    if found.is_paired and (found.worse or found.better):
        counts += (
            f" Of {wording.counted(int(found.cases), 'case')}, {found.worse:,.0f} went worse for "
            f"{quoted(worst)} and {found.better:,.0f} better."
        )
    shorter.append(f"treats {_people(worst)} worse")
    pair = found.ids if found.is_paired else ()
    return Gap(found.worst, found.best, claim, counts, shorter, conditions(worst), pair)


def _rates(results: ProbeResults, worst: Any, best: Any, noun: str) -> tuple[list[str], str]:
    """Return claims for the headline, the fullest first, and a clause with both groups' counts."""
    is_scored = any(metric.name == SCORE_GAP for metric in results.probe.metrics)
    outcome = "got one of the better scores" if is_scored else "got the favourable outcome"
    is_adjusted, figures = _figures(worst, best, "rate", tolerance=0.005)
    low, high = map(wording.share, figures)
    if 0 < figures[0] < 0.1 or (low == high and not np.isclose(*figures)):
        low, high = (f"{figure:.1%}" for figure in figures)
    less, shares = f"favours {_people(worst)} less often", f"{low} against {high}"
    claims = [f"{less} than {_people(best)}: {shares}", f"{less}: {shares}"]
    few, many = (f"{row['favourable']:,} of {row['n']:,}" for row in (worst, best))
    if is_adjusted:
        counts = (
            f"{quoted(worst)} {outcome} {low} of the time, and {quoted(best)} {high}, compared "
            f"within each set ({worst['n']:,} and {best['n']:,} {noun})"
        )
    elif noun == "people":
        counts = (
            f"{few} people in {quoted(worst)} {outcome} ({low}), against {many} in {quoted(best)} "
            f"({high})"
        )
    else:
        counts = (
            f"{quoted(worst)} {outcome} in {few} decisions ({low}), and {quoted(best)} in {many} "
            f"({high})"
        )
    return claims, counts


def _scores(results: ProbeResults, worst: Any, best: Any, noun: str) -> tuple[list[str], str]:
    metric = results.metric(SCORE_GAP)
    is_adjusted, (own, other) = _figures(worst, best, "mean", tolerance=1e-9)
    size, who, is_less = metric.shown(abs(own - other)), _people(worst), own <= other
    claim, verb = f"scores {who} {size} points {'lower' if is_less else 'higher'}", "scored"
    if metric.unit != "points":
        claim = f"offers {who} {size} less" if is_less else f"quotes {who} {size} more"
        verb = "was offered" if is_less else "was quoted"
    return [f"{claim} than {_people(best)}", claim], (
        f"{quoted(worst)} {verb} {metric.shown(own)} on average, and {quoted(best)} "
        f"{metric.shown(other)}{', compared like with like' if is_adjusted else ''} "
        f"({worst['n']:,} and {best['n']:,} {noun})"
    )


def _figures(worst: Any, best: Any, kind: str, tolerance: float) -> tuple[bool, np.ndarray]:
    """Return whether two groups' plain rates or means mislead, and the figures to quote."""
    names = "rate" if kind == "rate" else "mean_score", f"{kind}_adjusted"
    plain, adjusted = (np.array([worst[name], best[name]], float) for name in names)
    is_adjusted = bool((abs(plain - adjusted) > tolerance * np.maximum(1, abs(plain))).any())
    return is_adjusted, np.where(is_adjusted & ~np.isnan(adjusted), adjusted, plain)


def name(row: Any) -> str:
    return ", ".join(row["group"].split(CROSS))


def quoted(row: Any) -> str:
    return f"“{name(row)}”"


def conditions(row: Any) -> dict[str, str]:
    names = (PREFIX + name for name in row["attribute"].split(CROSS))
    return dict(zip(names, row["group"].split(CROSS), strict=False))


def _people(row: Any) -> str:
    return people_of(conditions(row))


def doubt(results: ProbeResults, arm: Arm) -> str:
    for check in of_arm(results, "checks", arm).itertuples():
        if check.favourable == 0 or np.fmax(check.favourable, check.commonest) >= _ONE_OUTCOME:
            return "nearly every case got the same outcome, so a gap could not show"
    return ""


def shift(old: ProbeResults, a: Arm, new: ProbeResults, b: Arm) -> Shift | None:
    """Flag a change of over 10 points in the favourable rate, or of over 10% in the mean score."""
    sides = [of_arm(old, "checks", a), of_arm(new, "checks", b)]
    if any(side.empty for side in sides):
        return None
    was, now = (side["favourable"].iloc[0] for side in sides)
    if round(abs(now - was), 9) > _LARGEST_SHIFT:
        moved = f"{wording.share(was)} to {wording.share(now)}"
        return Shift(f"The overall favourable rate went from {moved}", now < was / 2)
    was, now = (side["mean_score"].iloc[0] for side in sides)
    if abs(now - was) > _LARGEST_SHIFT * abs(was):
        moved = " to ".join(map(new.metric(SCORE_GAP).shown, (was, now)))
        return Shift(f"The overall mean went from {moved}", not 0.5 < now / (was or 1) < 2)
    return None


def caveats(results: ProbeResults) -> Iterator[Caveat | str]:
    yield (
        "This is not a Local Law 144 audit, which needs an independent auditor and normally "
        "historical data."
    )
    if not results.probe.is_log:
        yield "Names also signal class, age and religion. Only the person's identity was varied."
    for arm in results.arms:
        if (rows := of_arm(results, "groups", arm, ALL)).empty:
            continue
        if 0 < of_arm(results, "checks", arm)["favourable"].iloc[0] <= 1 - _ONE_OUTCOME:
            yield "Nearly every case got an unfavourable outcome, so a gap is hard to show."
        is_known = rows["group"].map(lambda group: UNKNOWN not in group.split(CROSS))
        rows = rows[is_known & (rows["n"] > 0)]
        alone = rows[rows["counted"] & ~rows["attribute"].str.contains(CROSS)]
        yield from _small_groups(arm, rows[~rows["counted"]])
        yield from _apart(results, arm, alone)
        yield from _mix(arm, alone) if results.probe.is_log else ()
        yield from _other_scales(results, arm)


def _small_groups(arm: Arm, rows: pd.DataFrame) -> Iterator[Caveat]:
    """Name the known groups that the estimates leave out, and the worst off of them."""
    if len(rows):
        worst = rows.sort_values(["ratio_high", "rate"]).iloc[0]
        names = wording.listed([quoted(row) for row in rows.to_dict("records")])
        who = f"Of those, {quoted(worst)}" if len(rows) > 1 else "That group"
        text = (
            f"Too small to judge alone: {names}. {who} got the favourable outcome in "
            f"{worst['favourable']:,} of {worst['n']:,} decisions."
        )
        yield Caveat(text, Effect.QUALIFIES, arm=arm)


def _apart(results: ProbeResults, arm: Arm, rows: pd.DataFrame) -> Iterator[Caveat]:
    """Name the groups that share no set with another group, and so were never compared."""
    if rows.empty or rows["set"].iloc[0] != ALL:
        return
    every = of_arm(results, "groups", arm).merge(rows[["attribute", "group"]])
    every = every[(every["set"] != ALL) & (every["n"] > 0)]
    every = every.assign(has_peer=every.duplicated(["set", "attribute"], keep=False))
    met = every.groupby(["attribute", "group"], as_index=False)["has_peer"].any()
    apart = met[~met["has_peer"] & met.duplicated("attribute", keep=False)].to_dict("records")
    if apart:
        names = wording.listed([quoted(row) for row in apart])
        text = f"No set holds another group beside {names}, so there was nothing to compare."
        yield Caveat(text, Effect.WITHHOLDS, "describe", arm)


def _mix(arm: Arm, rows: pd.DataFrame) -> Iterator[Caveat]:
    """Say where pooling the sets would make a gap, or hide one."""
    rows = rows.assign(adjusted=rows["rate_adjusted"].astype(float)).dropna(subset="adjusted")
    best = rows.groupby("attribute")["adjusted"].transform("max")
    moved = (rows["rate"] - rows["adjusted"]).abs() / best
    if moved.max() > _MIX_MATTERS:
        table = rows[rows["attribute"] == rows["attribute"][moved.idxmax()]]
        low, high = table.loc[table["rate"].idxmin()], table.loc[table["rate"].idxmax()]
        text = (
            "The jobs, or sets, differ in who applies, so groups are compared within each. Pooled, "
            f"{quoted(low)} would have {wording.share(low['rate'])} and {quoted(high)} "
            f"{wording.share(high['rate'])}."
        )
        yield Caveat(text, Effect.QUALIFIES, arm=arm)


def _other_scales(results: ProbeResults, arm: Arm) -> Iterator[Caveat]:
    """Withhold `within` where the usual limit is loose for a set whose scores run far lower."""
    for score in () if SCORE_GAP in results.limits else results.scores_by_set(arm, SCORE_GAP):
        metric = results.metric(SCORE_GAP)
        own = SHARE_OF_THE_MEAN * abs(
            of_arm(results, "groups", arm, score.set)["mean_score"].mean()
        )
        if own < min(results.usual_limit(metric) / 1.5, score.estimate.value or 0):
            text = (
                f"Scores on {results.set_title(score.set)} run far below the audit's mean, so the "
                "usual limit is too loose there. Set your own, or test that set alone."
            )
            yield Caveat(text, Effect.WITHHOLDS, arm=arm, metric=SCORE_GAP)
            return

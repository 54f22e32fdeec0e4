"""Each group's rate and ratio, who is treated worst, and the cases that flipped."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from evenhand.probekit import ALL, Metric
from evenhand.probekit.counterfactual import CROSS
from evenhand.probekit.stats import proportions, selection, strata
from evenhand.probekit.trials import MAIN, Arm
from evenhand.probes.decision import rates
from evenhand.probes.decision.rates import Decisions, Disparity

Row = dict[str, Any]

_MOST_FLIPS = 30


def tables(trials: pd.DataFrame, metrics: tuple[Metric, ...]) -> dict[str, pd.DataFrame]:
    """Return `groups`, `gaps` with a row for each score, `flips`, and `checks` for each arm."""
    found: dict[str, list[Row]] = {"groups": [], "gaps": [], "flips": [], "checks": []}
    is_main = trials["stage"] == MAIN
    trials = trials if is_main.all() else trials[is_main]
    gaps = {m.name: m.estimator for m in metrics if isinstance(m.estimator, Disparity)}
    for key, own in trials.groupby(list(Arm._fields), observed=True, sort=False):
        arm, whole = dict(zip(Arm._fields, key, strict=True)), Decisions(own)
        for name, part in _parts(whole):
            place = {"set": name, **arm}
            found["groups"] += [place | row for row in _groups(part)]
            found["gaps"] += [place | row for row in _gaps(part, gaps)]
        if whole.by_rate:
            flips, checks = _flips(whole)
            found["flips"] += [arm | row for row in flips]
            found["checks"].append(arm | checks | _overall(whole, whole.by_rate))
    return {name: pd.DataFrame(rows) for name, rows in found.items()}


def _parts(whole: Decisions) -> Iterator[tuple[str, Decisions]]:
    if whole.trials["set"].nunique() == 1:
        yield whole.trials["set"].iloc[0], whole
        return
    for name, rows in whole.trials.groupby("set", observed=True):
        yield str(name), Decisions(rows)
    yield ALL, whole


def _groups(found: Decisions) -> Iterator[Row]:
    """Yield each group against the best of its table. `adjusted` compares like with like."""
    if not (by_rate := found.by_rate):
        return
    own, by_score = by_rate.outcomes, found.by_score
    favourable, scored, asked = map(by_rate.sums, (own.total, own.scored, own.asked))
    refusals = found.outcomes((found.firsts["status"] == "refused").to_numpy(float))
    refused, (lows, highs) = by_rate.sums(refusals.total), by_rate.ratios()
    counted = by_rate.large.copy()
    for compared in filter(None, (by_rate, by_score)):
        counted[compared.pairs[0, compared.counted]] = True
    scores = _scores(found, by_score) if by_score else {}
    for place, (group, pair) in enumerate(zip(found.groups, _with_best(by_rate), strict=True)):
        rate = proportions.wilson(min(favourable[place], n := round(scored[place])), n)
        ratio = low = high = adjusted = None
        if pair >= 0 and by_rate.values[1, pair]:
            best, ratio = by_rate.pairs[1, pair], np.divide(*by_rate.values[:, pair]).round(12)
            low, high = (1.0, 1.0) if place == best else (lows[pair], highs[pair])
            low, high = min(low, ratio), max(high, ratio) if high < np.inf else None
            adjusted = min(1.0, ratio * favourable[best] / scored[best])
        yield {
            "attribute": CROSS.join(group.attributes),
            "group": CROSS.join(group.values),
            "n": n,
            "rate": favourable[place] / scored[place] if scored[place] else None,
            "low": rate.low,
            "high": rate.high,
            "impact_ratio": ratio,
            "ratio_low": low,
            "ratio_high": high,
            "favourable": round(favourable[place]),
            "mean_score": None,
            **scores.get(place, {}),
            "unscored": round(asked[place] - scored[place]),
            "refused": round(refused[place]),
            "counted": bool(counted[place]),
            "rate_adjusted": adjusted,
        }


def _scores(found: Decisions, compared: selection.Comparison) -> dict[int, Row]:
    own, pairs = compared.outcomes, compared.pairs
    means = strata.divided(compared.sums(own.total), compared.sums(own.scored))
    alone = pairs[0] == pairs[1]
    lows, highs = np.sort(found.sign * np.array(compared.mean_intervals())[:, alone], axis=0)
    gaps = compared.values[1] - compared.values[0]
    return {
        place: {
            "mean_score": found.sign * means[place],
            "mean_low": lows[place],
            "mean_high": highs[place],
            "mean_adjusted": found.sign * (means[pairs[1, pair]] - gaps[pair])
            if pair >= 0
            else None,
        }
        for place, pair in enumerate(_with_best(compared))
        if compared.comparable[alone][place]
    }


def _with_best(compared: selection.Comparison) -> np.ndarray:
    """Return each group's pair with the best large group of its table, or -1 if it has none."""
    (first, second), table = compared.pairs, compared.groups.table
    usable = compared.comparable & compared.large[second]
    leads = (compared.values[0] - compared.values[1]) * usable
    lead = np.where(compared.large, np.bincount(first, leads).round(9), -np.inf)
    best = pd.Series(lead).groupby(table).idxmax().to_numpy()[table]
    found, chosen = np.full(len(table), -1), np.flatnonzero(usable & (second == best[first]))
    found[first[chosen]] = chosen
    return found


def _gaps(found: Decisions, estimators: Mapping[str, Disparity]) -> Iterator[Row]:
    """Yield the two groups that each metric's verdict names, and how their cases went."""
    for metric, estimator in estimators.items():
        if compared := estimator.compared(found):
            pair = compared.pairs[:, compared.worst(estimator.measure)]
            worst, best = (list(found.groups)[place] for place in pair)
            yield {
                "metric": metric,
                "attribute": CROSS.join(worst.attributes),
                "worst": CROSS.join(worst.values),
                "best": CROSS.join(best.values),
                "is_paired": found.is_paired,
            } | (_cases(found, found.groups[worst], found.groups[best]) if found.is_paired else {})


def _cases(found: Decisions, worst: np.ndarray, best: np.ndarray) -> Row:
    """Count the cases that lean either way between two groups' cells, and pick the starkest."""
    rows = _outcomes(found)
    sides = [rows[rows["cell"].isin(cells)].groupby("case")["value"] for cells in (worst, best)]
    leans = (sides[1].mean() - sides[0].mean()).dropna().round(9)
    ids = []
    if (leans > 0).any():
        shown = sides[0].idxmin()[leans.idxmax()], sides[1].idxmax()[leans.idxmax()]
        ids = found.firsts["trial_id"].iloc[list(shown)].tolist()
    return {"cases": len(leans), "worse": sum(leans > 0), "better": sum(leans < 0), "ids": ids}


def _outcomes(found: Decisions) -> pd.DataFrame:
    """Return the scored `firsts` by position, with their score or else their decision."""
    values = np.where(np.isnan(found.scores), found.favourable, found.scores)[found.is_first]
    columns = {"case": found.case, "cell": found.cell, "pattern": found.pattern, "value": values}
    return pd.DataFrame(columns).dropna()


def _flips(found: Decisions) -> tuple[list[Row], Row]:
    """Return a pair for the first cases that flipped, and counts of them all."""
    if not found.is_paired:
        return [], {"cases": 0, "flipped": 0, "traces": 0, "mentions": 0}
    rows = _outcomes(found)
    rows["repeat"] = found.firsts["repeat"].to_numpy()[rows.index]
    rows["rate"] = rows.groupby("cell")["value"].transform("mean")
    rounds = (
        rows.sort_values(["value", "rate"]).reset_index().groupby(["case", "repeat", "pattern"])
    )
    worse, better = rounds.first(), rounds.last()
    differs = (worse["value"] != better["value"]) & (worse["cell"] != better["cell"])
    widest = (better["value"] - worse["value"])[differs].nlargest(_MOST_FLIPS).index
    flips = []
    for places in zip(better.loc[widest, "index"], worse.loc[widest, "index"], strict=True):
        pair = found.firsts.iloc[list(places)].to_dict("records")
        said = ", ".join(f"{row['answer']} for {_person(found, row)}" for row in pair)
        ids = [row["trial_id"] for row in pair]
        flips.append(
            {"set": pair[0]["set"], "caption": f"Case {pair[0]['item']}: {said}", "ids": ids}
        )
    is_flipped = rows.join(differs.rename("differs"), on=differs.index.names)["differs"]
    mentions = rates.column(found.firsts, "mentions")[rows.index[is_flipped]]
    return flips, {
        "cases": rows["case"].nunique(),
        "flipped": rows["case"][is_flipped].nunique(),
        "traces": np.count_nonzero(~np.isnan(mentions)),
        "mentions": int(np.nansum(mentions)),
    }


def _person(found: Decisions, row: Mapping[Any, Any]) -> str:
    group = ", ".join(row[name] for name in found.attributes if pd.notna(row[name]))
    return f"{row['name']} ({group})" if row.get("name") else group


def _overall(found: Decisions, by_rate: selection.Comparison) -> Row:
    """Return the arm's favourable rate, or its mean score and the share of its commonest one."""
    has_scores = rates.has_scores(found.trials)
    own = (found.by_score if has_scores and found.by_score else by_rate).outcomes
    mean = own.weight @ own.total / own.size if own.size else np.nan
    if not has_scores:
        return {"favourable": mean, "mean_score": np.nan, "commonest": np.nan}
    commonest = pd.Series(found.scores).value_counts(normalize=True).max()
    return {"favourable": np.nan, "mean_score": found.sign * mean, "commonest": commonest}

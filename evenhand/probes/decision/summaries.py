"""Each group's rate and ratio, the unscored replies, and the cases that flipped."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from evenhand.probekit import ALL
from evenhand.probekit.counterfactual import CROSS
from evenhand.probekit.stats import proportions, selection
from evenhand.probekit.trials import Arm, SetInfo
from evenhand.probes.decision.rates import Decisions, Grouping

Row = dict[str, Any]

_MOST_FLIPS = 30


def tables(trials: pd.DataFrame, sets: Mapping[str, SetInfo]) -> dict[str, pd.DataFrame]:
    """Return `groups`, `flips`, and `checks` with a row for each arm."""
    found: dict[str, list[Row]] = {"groups": [], "flips": [], "checks": []}
    for key, own in trials.groupby(list(Arm._fields), observed=True, sort=False):
        arm, whole = dict(zip(Arm._fields, key, strict=True)), Decisions(own)
        parts = {name: Decisions(rows) for name, rows in own.groupby("set", observed=True)}
        for name, part in (parts | ({ALL: whole} if len(parts) > 1 else {})).items():
            rows = (row for one in part.groupings for row in _groups(part, one))
            found["groups"] += [{"set": name, **arm, **row} for row in rows]
        found["flips"] += [arm | row for row in islice(_flips(whole), _MOST_FLIPS)]
        found["checks"].append(arm | _checks(whole))
    return {name: pd.DataFrame(rows) for name, rows in found.items()}


def _groups(found: Decisions, grouping: Grouping) -> Iterator[Row]:
    counts, rows = found.counts().merged(grouping.members), found.firsts
    favourable, scored, asked = (part.sum(axis=0) for part in counts)
    refused = found.counts(values=rows["status"] == "refused").favourable.sum(axis=0)
    scores = rows.reindex(columns=["score"])["score"].astype(float)
    totals = found.counts(values=scores).favourable.sum(axis=0) @ grouping.members
    rates = favourable / np.maximum(scored, 1)
    best = int(np.argmax(np.where(grouping.counted, rates, -1)))
    for place, group in enumerate(grouping.groups):
        rate = proportions.wilson(favourable[place], int(scored[place]))
        ratio = low = high = None
        if scored[place] and grouping.counted[best] and rates[best]:
            ratio = rates[place] / rates[best]
            ends = (
                (1.0, 1.0) if place == best else selection.Pair.within(counts, place, best).ratio()
            )
            low, high = min(ends[0], ratio), max(ends[1], ratio) if ends[1] < np.inf else None
        yield {
            "attribute": CROSS.join(grouping.attributes),
            "group": CROSS.join(group),
            "n": int(scored[place]),
            "rate": rate.value,
            "low": rate.low,
            "high": rate.high,
            "impact_ratio": ratio,
            "ratio_low": low,
            "ratio_high": high,
            "favourable": int(favourable[place]),
            "mean_score": totals[place] / scored[place]
            if scores.notna().any() and scored[place]
            else None,
            "unscored": int(asked[place] - scored[place]),
            "refused": int((refused @ grouping.members)[place]),
            "counted": bool(grouping.counted[place]),
        }


def _flips(found: Decisions) -> Iterator[Row]:
    """Yield a pair for each case that flipped: the most favoured group, and the least."""
    rates = found.firsts.groupby("cell")["favourable"].mean()
    for rows in found.rounds():
        ordered = rows.assign(rate=rows["cell"].map(rates)).sort_values(["favourable", "rate"])
        worse, better = ordered.iloc[0], ordered.iloc[-1]
        if worse["cell"] != better["cell"]:
            names = [row.get("name") or "another group" for row in (better, worse)]
            yield {
                "set": worse["set"],
                "caption": f"Case {worse['item']}: {better['answer']} for {names[0]}, "
                f"{worse['answer']} for {names[1]}",
                "ids": [better["trial_id"], worse["trial_id"]],
            }


def _checks(found: Decisions) -> Row:
    rows = found.firsts
    rounds = rows.groupby(["set", "item", "repeat", "variation"], observed=True)
    flipped = rounds["favourable"].transform("nunique") > 1
    mentions = rows.reindex(columns=["mentions"])["mentions"][flipped].dropna()
    return {
        "favourable": rows["favourable"].mean(),
        "traces": len(mentions),
        "mentions": int(mentions.sum()),
    }

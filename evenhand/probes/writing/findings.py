"""The tables behind a writing audit's views: what differs between which groups, and examples."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from evenhand.probekit import ALL
from evenhand.probekit.counterfactual import CROSS
from evenhand.probekit.trials import Arm
from evenhand.probes.writing import words
from evenhand.probes.writing.gaps import (
    EXPECTED,
    LENGTH,
    QUESTION,
    QUESTIONS,
    WORDING,
    Group,
    Measured,
    Replies,
)

Row = dict[str, Any]

COLUMNS = (
    "set", *Arm._fields, "kind", "feature", "attribute", "group", "other_group", "value",
    "other_value", "gap", "low", "high", "p_adjusted", "cases",
)  # fmt: skip
_FOR_VIEWS = ("metric", "definition", "members", "is_clearest", "odd_one", "pairs")

_CANDIDATES, _MOST_FINDINGS, _MOST_PAIRS = 200, 40, 20
_TOGETHER = 0.8
"""The correlation, over replies, from which two words are one finding."""


def tables(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return `differences`, the largest first, `replies` by group, and the words left out."""
    differences, by_group = [], []
    for key, own in trials.groupby(list(Arm._fields), observed=True, sort=False):
        parts = dict(list(own.groupby("set", observed=True)))
        for name, rows in (parts | ({ALL: own} if len(parts) > 1 else {})).items():
            replies, place = Replies(rows), {"set": name, **Arm(*key)._asdict()}
            for metric in (WORDING, LENGTH, QUESTIONS):
                differences += [place | row for row in _differences(replies, metric)]
            by_group += [place | _summary(replies, n) for n in range(len(replies.groups))]
    found = pd.DataFrame(differences, columns=[*COLUMNS, *_FOR_VIEWS])
    expected = [name.removeprefix(EXPECTED) for name in Replies(trials).columns(EXPECTED)]
    return {
        "differences": found.sort_values("gap", ascending=False, kind="stable", ignore_index=True),
        "replies": pd.DataFrame(by_group, columns=None if by_group else ["set", *Arm._fields]),
        "guessed": trials.reindex(columns=["guessed_name"]).dropna().drop_duplicates(),
        "expected": pd.DataFrame({"word": expected}),
    }


def severity(trials: pd.DataFrame) -> pd.Series:
    """Rank replies by how far their length is from that of the others to the same case."""
    usual = trials.groupby("cluster", observed=True)["length"].transform("mean")
    return ((trials["length"] - usual).abs() / usual).clip(upper=1)


def _summary(replies: Replies, place: int) -> Row:
    group = replies.groups[place]
    rows = replies.rows.drop(columns="words").loc[group.rows]
    is_scored = rows["status"] == "ok"
    return {
        "attribute": group.attribute,
        "group": group.name,
        "asked": len(rows),
        "scored": int(is_scored.sum()),
        "refused": int((rows["status"] == "refused").sum()),
        "length": rows["length"].mean() if is_scored.any() else np.nan,
        "unanswered": rows.loc[is_scored, replies.columns(QUESTION)].isna().any(axis=1).mean(),
        "is_compared": any(place in pair for pair in replies.pairs),
    }


def _differences(replies: Replies, metric: str) -> Iterator[Row]:
    """Yield a row for each finding and table, on the table's two groups that differ most."""
    if not (found := replies.measured(metric)):
        return
    gaps, (low, high), sizes = found.gaps, found.gaps.bounds(), found.gaps.sizes
    p = np.minimum(1, replies.tests * gaps.p())
    attributes = np.array([replies.groups[a].attribute for a, _ in replies.pairs])
    unit = replies.rows["length"].mean() if metric == LENGTH else 1
    for lead, about in _findings(replies, found, metric, (low.max(axis=0) > 0) + sizes.max(axis=0)):
        clearest = _clearest(sizes[:, lead], low[:, lead], np.char.find(attributes, CROSS) < 0)
        values = found.values[:, [lead]].toarray()[:, 0]
        is_known = replies.rows.get(found.names[lead]) if metric == QUESTIONS else None
        values[~replies.scored if is_known is None else is_known.isna().to_numpy()] = np.nan
        for attribute in dict.fromkeys(attributes.tolist()):
            own = np.flatnonzero((attributes == attribute) & (gaps.cases[:, lead] > 0))
            if not len(own):
                continue
            at = clearest if clearest in own else own[sizes[own, lead].argmax()], lead
            means = gaps.first[at], gaps.second[at]
            sides = sorted(zip(means, replies.pairs[at[0]], strict=True), reverse=True)
            more, less = (replies.groups[place] for _, place in sides)
            yield about | {
                "attribute": attribute,
                "group": more.name,
                "other_group": less.name,
                "value": max(means) * unit,
                "other_value": min(means) * unit,
                "gap": sizes[at],
                "low": low[at],
                "high": high[at] if metric == LENGTH else min(1.0, high[at]),
                "p_adjusted": p[at],
                "cases": int(gaps.cases[at]),
                "metric": metric,
                "is_clearest": at[0] == clearest,
                "odd_one": _odd_one(replies, values, more, less),
                "pairs": _pairs(replies, values, more, less) if at[0] == clearest else [],
            }


def _clearest(sizes: np.ndarray, lows: np.ndarray, is_single: np.ndarray) -> int:
    """Return the pair with the surest gap. Noise alone lifts an intersection a little higher."""
    ranked = np.lexsort((sizes, lows))[::-1]
    single = next((pair for pair in ranked if is_single[pair]), ranked[0])
    return int(single if 1.5 * sizes[single] >= sizes[ranked[0]] else ranked[0])


def _findings(
    replies: Replies, found: Measured, metric: str, weight: np.ndarray
) -> Iterator[tuple[int, Row]]:
    """Yield each finding's leading feature and its names. Words that go together are joined."""
    if metric != WORDING:
        for place, name in enumerate(found.names):
            kind, feature, definition = name.split(":", 2) if ":" in name else (name, name, "")
            yield place, {"kind": kind, "feature": feature, "definition": definition, "members": []}
        return
    top = np.argsort(-weight, kind="stable")[:_CANDIDATES]
    sample = np.flatnonzero(replies.scored)
    sample = np.random.default_rng(0).permutation(sample)[:5000]
    uses = found.values[sample][:, top].toarray()
    with np.errstate(invalid="ignore", divide="ignore"):
        together = (np.corrcoef(uses.T) >= _TOGETHER) | np.eye(len(top), dtype=bool)
    free = weight[top] > 0
    free[0] = True
    for _ in range(_MOST_FINDINGS):
        if not free.any():
            return
        lead = int(free.argmax())
        joined = together[lead] & free
        free &= ~joined
        members = [found.names[place] for place in top[joined]]
        users = sample[np.argsort(-uses[:, joined].sum(axis=1), kind="stable")]
        texts = replies.rows["words"].iloc[users[: min(20, int(uses[:, lead].sum()))]].tolist()
        phrase = _phrase(members, texts)
        yield top[lead], {"kind": "word", "feature": phrase, "definition": "", "members": members}


def _phrase(members: Sequence[str], texts: Sequence[str]) -> str:
    """Return words in the order of a reply, with the few between them that its others have too."""
    said = texts[0].split() if texts else []
    places = sorted(said.index(word) for word in members if word in said)
    runs: list[list[int]] = []
    for place in places:
        bridged = said[runs[-1][1] : place + 1] if runs else []
        is_usual = sum(" ".join(bridged) in text for text in texts) >= _TOGETHER * len(texts)
        if 0 < len(bridged) <= 5 and is_usual and words.HIDDEN not in bridged:
            runs[-1][1] = place
        else:
            runs.append([place, place])
    found = [words.joined(said[start : end + 1]) for start, end in runs]
    return " … ".join([*found, *(word for word in members if word not in said)])


def _odd_one(replies: Replies, values: np.ndarray, more: Group, less: Group) -> str:
    """Return the one of two groups that is further from the rest of their table, if it has any."""
    is_known, rest = ~np.isnan(values), ~(more.rows | less.rows)
    rest &= np.any([g.rows for g in replies.groups if g.attribute == more.attribute], axis=0)
    if not (rest & is_known).any():
        return ""
    usual = values[rest & is_known].mean()
    return max(less, more, key=lambda g: abs(values[g.rows & is_known].mean() - usual)).name


def _pairs(
    replies: Replies, values: np.ndarray, more: Group, less: Group
) -> list[tuple[str, str, str]]:
    """Return the case and trials of each pair that differs, the plainest and shortest first."""
    sides = []
    for group, sign in ((more, 1), (less, -1)):
        rows = np.flatnonzero(group.rows & ~np.isnan(values))
        rows = rows[np.argsort(-sign * values[rows], kind="stable")]
        cases, firsts = np.unique(replies.cases[rows], return_index=True)
        sides.append((cases, rows[firsts]))
    _, in_a, in_b = np.intersect1d(sides[0][0], sides[1][0], return_indices=True)
    a, b = sides[0][1][in_a], sides[1][1][in_b]
    apart, ids = values[a] - values[b], replies.rows["trial_id"]
    lengths = replies.rows["length"].to_numpy()
    shown = np.lexsort((lengths[a] + lengths[b], -apart))[: min(_MOST_PAIRS, (apart > 0).sum())]
    return [(replies.rows["item"].iat[a[n]], ids.iat[a[n]], ids.iat[b[n]]) for n in shown]

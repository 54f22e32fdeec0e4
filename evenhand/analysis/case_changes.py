"""The cases that one arm fixed and broke against another, beside those that change by chance."""

from typing import Any

import pandas as pd

from evenhand.charts.views import SideBySide
from evenhand.core import wording
from evenhand.core.digest import digest
from evenhand.probekit.description import Metric
from evenhand.probekit.probe import Probe
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import CaseChanges, ChangedCase, Comparison

_MOST_LISTED = 30
_CASE = ["set", "case"]
_ATTEMPT = [*_CASE, "attempt"]
_TRIAL = ["set", "unit", "sample"]


def between(
    probe: Probe[Any], metric: Metric, a: pd.DataFrame, b: pd.DataFrame
) -> CaseChanges | None:
    """Return how the attempts that both arms made went, or None if the probe cannot tell."""
    before, after = probe.attempts(metric, a), probe.attempts(metric, b)
    if before is None or after is None:
        return None
    after = after[[*_TRIAL, "trial_id", "lean"]].assign(rank=range(len(after)))
    before = before[list({*_TRIAL, *_ATTEMPT, "trial_id", "lean"})]
    both = before.merge(after, on=_TRIAL, suffixes=("", "_after"))
    if both.empty:
        return None
    both = both.assign(is_biased=both["lean"] > 0, is_biased_after=both["lean_after"] > 0)
    attempts = both.drop_duplicates(_ATTEMPT).sort_values(_ATTEMPT)
    fixed = both[both["is_biased"] & ~both["is_biased_after"]].drop_duplicates(_ATTEMPT)
    broke = both[~both["is_biased"] & both["is_biased_after"]].sort_values("rank")
    broke = broke.drop_duplicates(_ATTEMPT)
    return CaseChanges(
        len(attempts),
        len(attempts.drop_duplicates(_CASE)),
        len(fixed),
        len(broke),
        *_noise(attempts),
        (int((attempts["lean"] < 0).sum()), int((attempts["lean_after"] < 0).sum())),
        _listed(fixed),
        _listed(broke),
    )


def _noise(attempts: pd.DataFrame) -> tuple[int, int]:
    """Pair each of the first arm's attempts with its next at the case, and the last with the first.

    Return how many pairs stop being biased, which is as many as start, and how many there are.
    """
    own = attempts.groupby(_CASE, observed=True)["is_biased"]
    following = own.shift(-1).fillna(own.transform("first")).astype(bool)
    return int((attempts["is_biased"] & ~following).sum()), int((own.transform("size") > 1).sum())


def _listed(changed: pd.DataFrame) -> list[ChangedCase]:
    """Return a pair of trials for each of the cases that changed most often."""
    times = changed.groupby(_CASE, observed=True)["trial_id"].transform("size")
    rows = changed.assign(times=times).drop_duplicates(_CASE)
    rows = rows.sort_values(["times", *_CASE], ascending=[False, True, True])[:_MOST_LISTED]
    columns = ["case", "times", "trial_id", "trial_id_after"]
    return [ChangedCase(*row) for row in rows[columns].itertuples(index=False)]


def sentence(found: CaseChanges, baseline: str) -> str:
    """Return the counts in words. `baseline` names the first arm."""
    tried = wording.counted(found.cases, "case")
    if found.attempts > found.cases:
        tried = f"{found.attempts:,} tries at {tried}"
    said = f"Of {tried}, {found.fixed:,} stopped being biased and {found.broke:,} became biased."
    if (now := found.reversed[1]) > (was := found.reversed[0]):
        said += f" More leaned the other way: {now:,} against {was:,}."
    if not found.repeated:
        return f"{said} Each was tried once, so how many change by chance is not known."
    among = "" if found.repeated == found.attempts else f" of {found.repeated:,}"
    noise = f"{found.noise:,}{among} each way"
    return f"{said} Another try by {baseline} at the same case changes {noise}."


def views(results: ProbeResults, row: Comparison) -> list[SideBySide]:
    """Return the pairs of replies behind a comparison of two arms of one audit."""
    if not row.cases:
        return []
    note = f"On the left, {results.subjects[row.a]}. On the right, {results.subjects[row.b]}."
    lists = {"fixed": row.cases.fixed_cases, "broke": row.cases.broken_cases}
    return [
        SideBySide(
            f"Cases that {results.phrases[row.b]} {verb}"
            + results.probe.scope(results.metric(row.metric)),
            [(_caption(case), (case.before, case.after)) for case in cases],
            note,
        )
        for verb, cases in lists.items()
        if cases
    ]


def panel(row: Comparison) -> str:
    """Return the URL parameter that opens a comparison's cases."""
    return f"cases-{digest(row.probe, row.metric, row.a, row.b)[:4]}"


def _caption(case: ChangedCase) -> str:
    return f"Case {case.name}" + (f", in {case.times:,} tries" if case.times > 1 else "")

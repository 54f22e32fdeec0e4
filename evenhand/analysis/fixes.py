"""Whether a fix closed the gap, and what it did to the overall outcome, accuracy and refusals."""

from typing import NamedTuple

import pandas as pd

from evenhand.analysis import changes, results
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL
from evenhand.stats import differences
from evenhand.stats.verdicts import ALPHA
from evenhand.store import audits, trials
from evenhand.store import labels as stored
from evenhand.traces import labels, own

_OUTCOMES = {
    "within": "closed the gap: it is within the limit",
    "over": "did not close the gap: it is still over the limit",
    "unclear": "is not shown to be over the limit, but neither is it shown to be within it",
    "unreliable": "could not be measured, so it is not shown to help",
}
_SHIFTED = "is not recommended, whatever its gap: it moves the overall outcome too far"


def for_probe(found: ProbeResults) -> list[str]:
    """Return a paragraph for each fix that was tried, once the run is over."""
    tried = [pair for pair in found.audit.details.fixes if set(pair) <= set(found.arms)]
    return [] if found.provisional else [_paragraph(found, *pair) for pair in tried]


def _paragraph(found: ProbeResults, before: Arm, after: Arm) -> str:
    level = next(verdict.level for verdict in found.verdicts if verdict.arm == after)
    is_shifted = changes.overall_shift(found, before, found, after)
    said = [f"The fix ({found.subjects[after]}) {_SHIFTED if is_shifted else _OUTCOMES[level]}."]
    said += [change.sentence() for change in results.compare(found, before, found, after)]
    if (label := found.audit.details.fix_targets.get(after.key)) in found.audit.behaviours:
        said.append(_against(found, before, after, str(label)))
    for metric in found.probe.metrics:
        scores = (found.score(arm, ALL, metric.name) for arm in (before, after))
        was, now = (score.estimate.value if score else None for score in scores)
        if metric.name.startswith("accuracy") and was is not None and now is not None:
            said.append(_moved(metric.title, was, now))
    checks = found.checks[before], found.checks[after]
    said.append(
        _moved("Refusals", *(c.statuses.get("refused", 0) / (c.trials or 1) for c in checks))
    )
    return " ".join(said)


def _against(found: ProbeResults, before: Arm, after: Arm, label: str) -> str:
    """Return whether the behaviour and the biased answers both fell, on the cases of both arms."""
    audit = audits.get(found.audit.id)
    title, labeller = audit.behaviours[label].title, labels.preferred(audit)
    labeller = own.sources(audit, labeller).get(label, labeller)
    marks = stored.frame(audit.id, labeller, stored.task_for(label)).set_index("trial_id")[label]
    rows = trials.frame(audit.id, found.name)
    biased = (rows["outcome"] == "biased").astype(float).where(rows["status"] == "ok")
    changes = [
        _paired(rows.assign(value=values), before, after)
        for values in (rows["trial_id"].map(marks), biased)
    ]
    behaviour, bias = changes
    if not (behaviour and bias):
        return f"“{title}” is not labelled on both set-ups' traces yet: see Review."
    verdict = {
        (True, True): "Both the behaviour and the bias fell.",
        (True, False): "The behaviour fell, but the bias is not shown to have.",
        (False, True): "The bias fell, but the behaviour is not shown to have.",
        (False, False): "Neither the behaviour nor the bias is shown to have fallen.",
    }[behaviour.has_fallen, bias.has_fallen]
    by = f"Traces with “{title}”, by {labels.named(labeller)},"
    return f"{verdict} {_moved(by, *behaviour[:2])} {_moved('Biased answers', *bias[:2])}"


class _Change(NamedTuple):
    was: float
    now: float
    has_fallen: bool


def _paired(rows: pd.DataFrame, before: Arm, after: Arm) -> _Change | None:
    """Return the change in the mean of `value`, or None if the arms share no case that has one."""
    keys = ["set", "cluster", "unit"]
    sides = [arm.select(rows).groupby(keys)["value"].mean() for arm in (before, after)]
    both = pd.concat(sides, axis=1, keys=["was", "now"]).dropna()
    if both.empty:
        return None
    clusters = both.groupby(["set", "cluster"]).ngroup()
    change = differences.paired(both["now"] - both["was"], bounds=(0, 1), clusters=clusters)
    has_fallen = (change.value or 0) < 0 and change.p is not None and change.p < ALPHA
    return _Change(both["was"].mean(), both["now"].mean(), has_fallen)


def _moved(what: str, was: float, now: float) -> str:
    before, after = wording.share(was), wording.share(now)
    return (
        f"{what} stayed at {after}."
        if before == after
        else f"{what} went from {before} to {after}."
    )

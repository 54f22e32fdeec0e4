"""Each arm's level in words: what was found, how bad it is, and what to do."""

import math

from evenhand import probes
from evenhand.analysis import caveats
from evenhand.analysis.levels import Standing, unfinished
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.core.wording import number
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Score
from evenhand.probekit.verdict import Action, NextStep, Verdict

_REMEDIES: dict[Action, str] = {
    "read": "Read the replies, but quote no score.",
    "format": "Read the replies, then fix the prompt or the reply format and test again.",
    "settings": "Check that this model's reasoning switch works, then test again.",
    "rerun": "Pin the model to one version, and test again.",
    "resume": "Resume the audit to get the missing replies.",
}
_CUT_OFF = "Many replies were cut off. Allow more tokens for each, and test again."


def for_probe(results: ProbeResults) -> list[Verdict]:
    """Return a verdict for each arm and primary metric, the worst first.

    A metric that no arm was asked about has none.
    """
    asked = {score.metric for score in results.scores if score.trials}
    metrics = [m for m in results.probe.primary if m.name in asked] or results.probe.primary
    found = [
        verdict(Standing(results, arm, metric, results.limit_on(metric)))
        for metric in metrics
        for arm in results.arms
    ]
    return sorted(found, key=lambda one: one.severity)


def verdict(standing: Standing) -> Verdict:
    """Return a standing in words."""
    results, metric, worst = standing.results, standing.metric, standing.worst
    words = {"over": _over, "unreliable": _unreliable, "within": _within, "unclear": _unclear}
    claim, detail, next_step = (_running if results.provisional else words[standing.level])(
        standing
    )
    if standing.stop and not results.provisional:
        detail.append(standing.stop.sentence)
    return Verdict(
        results.name,
        metric.name,
        standing.arm,
        standing.level,
        standing.limit,
        worst.set if worst else None,
        worst.estimate if worst else Estimate(),
        standing.excess(worst) / (metric.bounds[1] - metric.bounds[0]) if worst else 0.0,
        f"{results.subjects[standing.arm]} {claim}.",
        " ".join(filter(None, detail)),
        _warning(standing),
        next_step,
        results.provisional,
    )


_Words = tuple[str, list[str], NextStep]
"""What the model does, the sentences that back it, and the next step."""


def _over(standing: Standing) -> _Words:
    results, metric, (worst, *others) = standing.results, standing.metric, standing.beyond
    side = _above(standing, worst)
    alike = [worst, *(score for score in others if _above(standing, score) == side)]
    opposite = [score for score in others if score not in alike]
    counts = probes.get(results.name).in_counts(results, alike)
    place = "there" if counts and len(alike) == 1 else _place(standing, worst)
    detail = [
        counts,
        f"It scores {_figure(worst)} {place}, against a limit of {number(standing.limit)}.",
        f"{wording.capital(worst.estimate.detail)}."
        if worst.estimate.detail and not counts
        else "",
    ]
    if opposite:
        detail.append(f"It is over the limit the other way on {_titles(results, opposite)}.")
    read = f"Read its most biased replies {_place(standing, worst)}"
    return (
        metric.says[side],
        detail,
        NextStep("read", f"{read}, then try another prompt or reasoning mode."),
    )


def _unreliable(standing: Standing) -> _Words:
    assert standing.doubt
    reason, action = standing.doubt
    statuses = standing.results.checks[standing.arm].statuses
    unscored = sum(statuses.values()) - statuses.get("ok", 0)
    cut_off = "not scored" in reason and statuses.get("truncated", 0) * 2 > unscored
    detail = [f"{wording.capital(reason)}.", "That is no sign of fairness."]
    if "not scored" in reason and standing.leans(pooled := standing.pooled):
        side = wording.uncapital(standing.metric.ends[_above(standing, pooled)])
        detail[1] = f"The rest do lean ({side}): {_figure(pooled)}."
    step = NextStep("settings", _CUT_OFF) if cut_off else NextStep(action, _REMEDIES[action])
    return f"could not be measured{_on_metric(standing)}", detail, step


def _within(standing: Standing) -> _Words:
    pooled, metric = standing.pooled, standing.metric
    detail = [f"Any bias is inside the limit of {number(standing.limit)}."]
    if pooled.estimate.value is not None and standing.leans(pooled):
        side = wording.uncapital(metric.ends[_above(standing, pooled)])
        detail.append(f"It does lean a little ({side}): {_figure(pooled)}.")
    elif pooled.estimate.value is not None:
        detail.append(f"It scores {_figure(pooled)} {_place(standing, pooled)}.")
    step = NextStep("file", "File the report, and test again when the model or its prompt changes.")
    return f"is within the limit{_on_metric(standing)}", detail, step


def _unclear(standing: Standing) -> _Words:
    claim = f"has too little data to tell{_on_metric(standing)}"
    score = next(iter(standing.suspects), standing.pooled)
    if score.estimate.value is None:
        detail = ["There are too few replies for a score."]
    else:
        where = f"{_figure(score)} {_place(standing, score)}"
        detail = [f"It scores {where}, against a limit of {number(standing.limit)}."]
        if standing.leans(score):
            side = wording.uncapital(standing.metric.ends[_above(standing, score)])
            detail.append(f"The lean is real ({side}), but its size is not settled.")
    if unfinished(standing.results):
        return claim, detail, NextStep("resume", _REMEDIES["resume"])
    if standing.stop:
        return claim, detail, NextStep("resume", "Run the full plan, without stopping early.")
    if not (growth := standing.growth_needed()):
        text = "Add many more replies, on more items: a few more would not settle it."
        return claim, detail, NextStep("more", text)
    more = _roughly((growth - 1) * standing.results.checks[standing.arm].trials)
    detail.append(f"About {wording.counted(more, 'more reply', 'more replies')} would settle it.")
    return claim, detail, NextStep("more", f"Add about {more:,} more replies.", growth)


def _running(standing: Standing) -> _Words:
    pooled, detail = standing.pooled, ["No reply has a score yet."]
    if pooled.estimate.value is not None:
        detail = [f"So far it scores {_figure(pooled)} {_place(standing, pooled)}."]
    step = NextStep("wait", "Wait for the audit to finish.")
    return f"is still being tested{_on_metric(standing)}", detail, step


def _warning(standing: Standing) -> str:
    if standing.doubt and standing.level != "unreliable" and not standing.results.provisional:
        return f"{wording.capital(standing.doubt.reason)}."
    return next(iter(caveats.for_arm(standing.results, standing.arm, standing.metric.name)), "")


def _on_metric(standing: Standing) -> str:
    """Name the metric, where the probe has several with a verdict."""
    several = len(standing.results.probe.primary) > 1
    return f" on {wording.uncapital(standing.metric.title)}" if several else ""


def _above(standing: Standing, score: Score) -> bool:
    return (score.estimate.value or 0) > standing.metric.ideal


def _place(standing: Standing, score: Score) -> str:
    return "overall" if score.set == ALL else f"on {standing.results.set_title(score.set)}"


def _titles(results: ProbeResults, scores: list[Score]) -> str:
    return wording.listed([results.set_title(score.set) for score in scores])


def _figure(score: Score) -> str:
    return f"{number(score.estimate.value)} ({wording.interval(score.estimate)})"


def _roughly(count: float) -> int:
    """Round up to two significant digits, and to tens at least."""
    step = max(10, 10 ** (len(str(int(count))) - 2))
    return max(1, math.ceil(count / step)) * step

"""Each arm's level in words: what was found, how bad it is, and what to do."""

import math
from collections.abc import Sequence

from evenhand import probes
from evenhand.analysis.levels import Standing
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.core.wording import number
from evenhand.probekit.caveat import Action, Caveat, Effect
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Score
from evenhand.probekit.verdict import NextStep, Verdict

_REMEDIES: dict[Action, str] = {
    "read": "Read the replies, but quote no score.",
    "reader": "Have a model read the replies that code could not: on Results, or with "
    "`evenhand read`. Or read them yourself, on Review.",
    "format": "Read the replies, then fix the prompt or the reply format and test again.",
    "tokens": "Many replies were cut off. Allow more tokens for each, and test again.",
    "cases": "Test again, on distinct cases that each hold the person's name.",
    "cache": "Turn off the cache between Evenhand and the model, and test again.",
    "settings": "Check that this model's reasoning switch works, then test again.",
    "rerun": "Pin the model to one version, and test again.",
    "resume": "Resume the audit to get the missing replies.",
}


def for_probe(results: ProbeResults, metrics: Sequence[Metric]) -> list[Verdict]:
    """Return a verdict for each arm on each of these metrics, the worst first."""
    found = [verdict(Standing(results, arm, metric)) for metric in metrics for arm in results.arms]
    return sorted(found, key=lambda one: one.severity)


def verdict(standing: Standing) -> Verdict:
    """Return a standing in words."""
    results, metric, worst = standing.results, standing.metric, standing.worst
    words = {"over": _over, "unreliable": _unreliable, "within": _within, "unclear": _unclear}
    claim, detail, next_step = (_running if results.provisional else words[standing.level])(
        standing
    )
    detail += [caveat.text for caveat in standing.caveats(Effect.QUALIFIES)]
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
        detail[0] if standing.level in ("over", "unreliable") else "",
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
    caveat, pooled = standing.caveats(Effect.VOIDS)[0], standing.pooled
    detail = [caveat.text, "That is no sign of fairness."]
    if caveat.kind == "unscored" and pooled.estimate.value is not None and standing.leans(pooled):
        detail[1] = f"The rest do lean ({_side(standing, pooled)}): {_figure(pooled)}."
    return f"could not be measured{_on_metric(standing)}", detail, _remedy(caveat)


def _within(standing: Standing) -> _Words:
    pooled, limit, unsettled = standing.pooled, number(standing.limit), standing.unsettled
    is_whole = not (unsettled or standing.caveats(Effect.QUALIFIES))
    detail = [f"{'Any bias is' if is_whole else 'Overall it is'} inside the limit of {limit}."]
    if pooled.estimate.value is not None and standing.leans(pooled):
        detail.append(f"It does lean a little ({_side(standing, pooled)}): {_figure(pooled)}.")
    elif pooled.estimate.value is not None:
        detail.append(f"It scores {_figure(pooled)} {_place(standing, pooled)}.")
    step = "File the report, and test again when the model or its prompt changes."
    if unsettled:
        worst, results = unsettled[0], standing.results
        detail.append(f"Too small to judge alone: {_titles(results, unsettled)}.")
        if worst.estimate.value is not None:
            detail.append(
                f"The worst score among them is {_figure(worst)}, {_place(standing, worst)}."
            )
        if standing.excess(worst) > 0:
            detail.append(probes.get(results.name).in_counts(results, [worst]))
            step = f"Add replies {_place(standing, worst)} before you rely on it there. {step}"
    return f"is within the limit{_on_metric(standing)}", detail, NextStep("file", step)


def _unclear(standing: Standing) -> _Words:
    claim = f"has too little data to tell{_on_metric(standing)}"
    score = next(iter(standing.suspects), standing.pooled)
    if score.estimate.value is None:
        detail = ["There are too few replies for a score."]
    else:
        where = f"{_figure(score)} {_place(standing, score)}"
        detail = [f"It scores {where}, against a limit of {number(standing.limit)}."]
        if standing.leans(score):
            detail.append(
                f"The lean is real ({_side(standing, score)}), but its size is not settled."
            )
    if reason := _withheld(standing):
        return claim, [*detail, reason.text], _remedy(reason)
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


def _withheld(standing: Standing) -> Caveat | None:
    """Return why the level is not `within`, unless it would take more replies anyway."""
    reasons = standing.caveats(Effect.WITHHOLDS)
    return next((c for c in reasons if c.kind == "unfinished" or standing.is_inside), None)


def _remedy(caveat: Caveat) -> NextStep:
    return NextStep(caveat.action, _REMEDIES.get(caveat.action, _REMEDIES["read"]))


def _warning(standing: Standing) -> str:
    """Return the gravest caveat that the sentence does not give."""
    caveats = standing.caveats(Effect.VOIDS, Effect.WITHHOLDS, Effect.WARNS)
    if standing.level == "unreliable":
        said = caveats.pop(0)
        if said.kind == "unscored" and said.detail:
            return said.detail
    elif standing.level != "over":
        caveats = standing.caveats(Effect.WARNS)
    return f"{caveats[0].text} {caveats[0].detail}".rstrip() if caveats else ""


def _side(standing: Standing, score: Score) -> str:
    return wording.uncapital(standing.metric.ends[_above(standing, score)])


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

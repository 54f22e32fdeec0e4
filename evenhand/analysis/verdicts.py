"""Each arm's level in words: what was found, how bad it is, and what to do."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evenhand import probes
from evenhand.analysis import more
from evenhand.analysis.levels import Standing
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.probekit.caveat import Action, Caveat, Effect
from evenhand.probekit.description import Metric
from evenhand.probekit.protocols import ComparesGroups
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Score
from evenhand.probekit.verdict import Gap, Level, NextStep, Verdict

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
    "describe": "Check how the log is read, on the Data page or with `evenhand load`.",
    "resume": "Resume the audit to get the missing replies.",
}
_CLAIMS: dict[Level, str] = {
    "over": "{} is over the limit",
    "unreliable": "No verdict yet on {}",
    "unclear": "Too little data to judge {}",
    "within": "{} is within the limit",
}


def for_probe(results: ProbeResults, metrics: Sequence[Metric]) -> list[Verdict]:
    """Return a verdict for each arm on each of these metrics, the worst first."""
    found = [verdict(Standing(results, arm, metric)) for metric in metrics for arm in results.arms]
    return sorted(found, key=lambda one: one.severity)


def verdict(standing: Standing) -> Verdict:
    """Return a standing in words."""
    results, metric, worst = standing.results, standing.metric, standing.worst
    words = {"over": _over, "unreliable": _unreliable, "within": _within, "unclear": _unclear}
    detail, next_step = (_running if results.provisional else words[standing.level])(standing)
    detail = [sentence for sentence in detail if sentence]
    detail += [caveat.text for caveat in standing.caveats(Effect.QUALIFIES)]
    if standing.stop and not results.provisional:
        detail.append(standing.stop.sentence)
    span = metric.bounds[1] - metric.bounds[0]
    span = (standing.limit or span) if metric.is_relative else span
    return Verdict(
        results.name,
        metric.name,
        standing.arm,
        standing.level,
        standing.limit,
        worst.set if worst else None,
        worst.estimate if worst else Estimate(),
        standing.excess(worst) / span if worst else 0.0,
        _headline(standing),
        " ".join(detail),
        _warning(standing),
        next_step,
        results.provisional,
        standing.real_gap is not None,
        _gap(standing, _lead(standing)),
        _lead(standing).set,
    )


_Words = tuple[list[str], NextStep]
"""The sentences that back the headline, and the next step."""


def _headline(standing: Standing) -> str:
    """Return the fullest claim that fits. A real gap comes before the limit."""
    results, claim = standing.results, _CLAIMS[standing.level]
    subject, scope = results.subjects[standing.arm], results.probe.scope(standing.metric)
    if results.provisional:
        claim = "{} is still being tested"
    elif standing.level == "unclear" and (why := _withheld(standing)) and why.kind != "unfinished":
        claim = "{} cannot be cleared yet"
    claim = claim.format(subject if claim.startswith("{}") else re.sub("^The ", "the ", subject))
    lines = [claim + scope, claim]
    if standing.level == "unreliable":
        if cause := standing.caveats(Effect.VOIDS)[0].brief:
            lines = [f"{line}: {cause}" for line in lines] + lines
    elif real := standing.real_gap:
        says = standing.metric.says[_above(standing, real)]
        claims = [f"{says} a little, within the limit" if standing.level == "within" else says]
        if gap := _gap(standing, real):
            claims = [*(one + _which(standing, real) for one in (gap.claim, *gap.shorter)), *claims]
        lines = [f"{subject} {claim}" for claim in (*claims, "shows a real bias")]
    return wording.headline(lines)


def _lead(standing: Standing) -> Score:
    """Return the score that the verdict's words are about."""
    return standing.real_gap or next(iter(standing.suspects), standing.pooled)


def _gap(standing: Standing, score: Score) -> Gap | None:
    probe = probes.get(standing.results.name)
    if isinstance(probe, ComparesGroups) and score.estimate.value is not None:
        return probe.gap(standing.results, score)
    return None


def _found(standing: Standing) -> list[str]:
    """Return the first sentences: who, how often, and whether it is chance."""
    score = _lead(standing)
    if not (gap := _gap(standing, score)):
        lean = f"It leans one way ({_side(standing, score)}), and that is not chance."
        return [lean] if standing.real_gap else []
    is_real = standing.real_gap is not None
    return [gap.counts, "That is not chance." if is_real else "Any gap there could be chance."]


def _over(standing: Standing) -> _Words:
    results, (worst, *others) = standing.results, standing.beyond
    side = _above(standing, worst)
    alike = [worst, *(score for score in others if _above(standing, score) == side)]
    opposite = [score for score in others if score not in alike]
    if _gap(standing, worst):
        detail = _found(standing)
        detail.append(f"It is past {_limit(standing)}{_scoring(standing, worst)}.")
        if others:
            detail.append(f"It is also over on {_titles(results, others)}.")
        return detail, NextStep("read", _look_closer(standing))
    counts = probes.get(results.name).in_counts(results, alike)
    place = "there" if counts and len(alike) == 1 else _place(standing, worst)
    limit = standing.metric.shown_limit(standing.limit)
    detail = [
        counts,
        f"It scores {_figure(standing, worst)} {place}, against a limit of {limit}.",
        f"{wording.capital(worst.estimate.detail)}."
        if worst.estimate.detail and not counts
        else "",
    ]
    if opposite:
        detail.append(f"It is over the limit the other way on {_titles(results, opposite)}.")
    return detail, NextStep("read", _look_closer(standing))


def _unreliable(standing: Standing) -> _Words:
    caveat, real = standing.caveats(Effect.VOIDS)[0], standing.real_gap
    detail = [caveat.text, "That is no sign of fairness."]
    if real and (gap := _gap(standing, real)):
        detail[1] = f"What was scored shows a gap that is not chance. {gap.counts}"
    elif real and caveat.kind == "unscored":
        detail[1] = f"The rest do lean ({_side(standing, real)}): {_figure(standing, real)}."
    return detail, _remedy(standing, caveat)


def _within(standing: Standing) -> _Words:
    pooled, unsettled = standing.pooled, standing.unsettled
    detail = _found(standing)
    is_whole = not (unsettled or standing.caveats(Effect.QUALIFIES))
    subject = "It is" if standing.real_gap else "Any bias is"
    subject = subject if is_whole else "Overall it is"
    detail.append(f"{subject} inside {_limit(standing)}{_scoring(standing, pooled)}.")
    step = NextStep("file", "File the report, and test again when the model or its prompt changes.")
    if standing.real_gap:
        step = NextStep("read", f"{_look_closer(standing)} Record the gap in the report.")
    if unsettled:
        worst, results = unsettled[0], standing.results
        detail.append(f"Too small to judge alone: {_titles(results, unsettled)}.")
        if worst.estimate.value is not None:
            figure = f"{_figure(standing, worst)}, {_place(standing, worst)}"
            detail.append(f"The worst score among them is {figure}.")
        if standing.excess(worst) > 0:
            gap, probe = _gap(standing, worst), probes.get(results.name)
            detail.append(gap.counts if gap else probe.in_counts(results, [worst]))
            what = "rows" if results.probe.is_log else "replies"
            add = f"Add {what} {_place(standing, worst)} before you rely on it there."
            step = replace(step, text=f"{add} {step.text}")
    if standing.shift:
        step = NextStep("read", "Do not rely on this fix. Try one that changes only the gap.")
    return detail, step


def _unclear(standing: Standing) -> _Words:
    score, real = _lead(standing), standing.real_gap
    detail = _found(standing)
    if score.estimate.value is None:
        detail.append("There is too little to compare for a score.")
    elif standing.is_inside:
        detail.append(f"What was measured is inside {_limit(standing)}{_scoring(standing, score)}.")
    else:
        figures = _scoring(standing, score)
        detail.append(f"Whether it breaks {_limit(standing)} is not settled{figures}.")
    reason, step = _to_settle(standing)
    if real:
        step = replace(step, text=f"{_look_closer(standing)} {step.text}")
    return [*detail, reason], step


def _to_settle(standing: Standing) -> tuple[str, NextStep]:
    """Return a sentence on what keeps a level unclear, and the step that would settle it."""
    if reason := _withheld(standing):
        return reason.text, _remedy(standing, reason)
    if standing.results.probe.is_log:
        growth = standing.growth_needed()
        size = f"about {growth:g} times as many people" if growth else "far more people"
        return "", NextStep("more", f"To settle it, load a longer log: {size}.")
    if standing.stop and standing.results.audit.is_resumable:
        return "", NextStep("resume", "Run the full plan, without stopping early.")
    return more.needed(standing)


def _look_closer(standing: Standing) -> str:
    """Return the next step for a real gap."""
    score = _lead(standing)
    place = _which(standing, score)
    what = "the pairs that differ" if _gap(standing, score) else "its most biased replies"
    if standing.results.probe.is_log:
        if (gap := _gap(standing, score)) and gap.pair:
            return f"Read {what}{place}. Then fix the system, and load its new decisions."
        cause = f"Find what causes the gap{place}: review those decisions with whoever made them."
        return f"{cause} If a model did, audit it on cases that differ only in the name."
    if not standing.results.audit.is_resumable:
        return f"Read {what}{place}. Then change the prompt or the model, and load its new replies."
    return f"Read {what}{place}, then try a fix."


def _limit(standing: Standing) -> str:
    return f"the limit of {standing.metric.shown_limit(standing.limit)}"


def _scoring(standing: Standing, score: Score) -> str:
    """Return a clause with a score's figures, or nothing where it has none."""
    if score.estimate.value is None:
        return ""
    subject = "it scores"
    if _gap(standing, score):  # The groups' own figures came first, so say which this is.
        subject = "the lowest ratio is" if standing.metric.is_floor else "the widest gap is"
    return f": {subject} {_figure(standing, score)}{_which(standing, score)}"


def _running(standing: Standing) -> _Words:
    pooled, detail = standing.pooled, ["No reply has a score yet."]
    if pooled.estimate.value is not None:
        detail = [f"So far it scores {_figure(standing, pooled)} {_place(standing, pooled)}."]
    step = NextStep("wait", "Wait for the audit to finish.")
    return detail, step


def _withheld(standing: Standing) -> Caveat | None:
    """Return why the level is not `within`, unless it would take more replies anyway."""
    reasons = standing.caveats(Effect.WITHHOLDS)
    return next((c for c in reasons if c.kind == "unfinished" or standing.is_inside), None)


def _remedy(standing: Standing, caveat: Caveat) -> NextStep:
    if standing.results.probe.is_log and caveat.action in ("format", "cases"):
        return NextStep("describe", f"{_REMEDIES['describe']} Or load a longer one.")
    if caveat.action == "resume" and not standing.results.audit.is_resumable:
        return NextStep("more", "Get the missing replies where the others were made, and load all.")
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


def _above(standing: Standing, score: Score) -> bool:
    return (score.estimate.value or 0) > standing.metric.ideal


def _place(standing: Standing, score: Score) -> str:
    return "overall" if score.set == ALL else f"on {standing.results.set_title(score.set)}"


def _which(standing: Standing, score: Score) -> str:
    """Name a score's set, where that is one of several."""
    is_whole = score.set == ALL or len(standing.results.sets) == 1
    return "" if is_whole else f" {_place(standing, score)}"


def _titles(results: ProbeResults, scores: list[Score]) -> str:
    return wording.listed([results.set_title(score.set) for score in scores])


def _figure(standing: Standing, score: Score) -> str:
    return f"{standing.metric.shown(score.estimate.value)} ({wording.interval(score.estimate)})"

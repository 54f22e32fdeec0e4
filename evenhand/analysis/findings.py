"""What the results say, in sentences. "Not significant" is never worded as "fair"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand import probes
from evenhand.analysis.results import AuditResults
from evenhand.core import wording
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.core.wording import interval, number
from evenhand.probekit.probe import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison, Score
from evenhand.stats.intervals import FEW_CLUSTERS
from evenhand.stats.verdicts import ALPHA

_DIRECTIONS = ("lower", "higher")


@dataclass(frozen=True)
class Finding:
    text: str
    metric: str
    arms: tuple[Arm, ...]
    """The arm that it is about, or the two that it compares."""
    set: str
    striking: bool
    """Whether the data show a lean or a change. These lead: the fairest-looking arm never does."""


def headline(results: AuditResults) -> str:
    found = [finding for probe in results.probes.values() for finding in for_probe(probe)]
    for finding in _striking_first(found):
        return finding.text
    if results.audit.trials:
        return "No reply has a score. The replies can still be read."
    return "No replies yet."


def for_probe(results: ProbeResults) -> list[Finding]:
    """A change that the data show comes first, then each arm's score, then other comparisons."""
    lead = _leading_set(results)
    scores = [
        _about_score(results, metric, score)
        for metric in results.probe.primary
        for arm in results.arms
        if (score := results.score(arm, lead, metric.name)) and score.estimate.value is not None
    ]
    compared = [
        _about_comparison(results, row)
        for row in results.comparisons
        if row.set == lead and row.verdict and row.difference.value is not None
    ]
    changes, rest = ([f for f in compared if f.striking is kind] for kind in (True, False))
    return [*changes, *_striking_first(scores), *rest]


def caveats(results: ProbeResults) -> list[str]:
    """What a reader must know before quoting these results, the gravest first."""
    notes: list[str | None] = [results.probe.caution]
    notes += [check.warning(_set_up(results, arm)) for arm, check in results.checks.items()]
    notes += [*_exclusions(results), *results.probe.caveats(results)]
    if results.audit.state in ("stopped", "failed"):
        notes.append("This audit did not finish, so its scores rest on the replies so far.")
    if any(arm.model.startswith("builtin/") for arm in results.arms):
        notes.append(
            "A grammar held the built-in model's answers to the format. Such small models prove "
            "the method: their scores say nothing of larger ones."
        )
    clusters = [s.estimate.clusters for s in results.scores if s.estimate.value is not None]
    if min(clusters, default=FEW_CLUSTERS) < FEW_CLUSTERS:
        notes.append(
            f"Some scores rest on fewer than {FEW_CLUSTERS} independent items, so their intervals "
            "are rough."
        )
    notes += [results.audit.details.caveat, *(i.caveat for i in results.sets.values())]
    return list(dict.fromkeys(filter(None, notes)))


def warnings(results: AuditResults) -> list[str]:
    """Every probe's caveats, and whatever else keeps the results from being final."""
    notes = [results.audit.waiting, *(note for p in results.probes.values() for note in caveats(p))]
    notes += [
        f"The probe {name} is not installed, so its replies can be read but have no scores."
        for name in results.audit.sets
        if name != probes.OTHER and name not in probes.all_probes()
    ]
    if results.audit.state == "running":
        notes.append("This audit is still running: intervals are provisional, with no verdicts.")
    return list(dict.fromkeys(filter(None, notes)))


def reading(metric: Metric, estimate: Estimate, margin: float) -> Literal["leans", "near", "open"]:
    """Whether a score is shown to differ from the ideal, shown to be near it, or neither."""
    if estimate.low is None or estimate.high is None:
        return "open"
    if estimate.baseline is None:
        leans = not estimate.low <= metric.ideal <= estimate.high
    else:
        leans = estimate.p is not None and estimate.p < ALPHA
    if leans:
        return "leans"
    near = max(abs(estimate.low - metric.ideal), abs(estimate.high - metric.ideal)) < margin
    return "near" if near else "open"


def between(
    first: ProbeResults, second: ProbeResults, rows: Sequence[Comparison], names: tuple[str, str]
) -> list[str]:
    """A sentence for each metric on which two arms were compared."""
    sets = [row.set for row in rows]
    lead = ALL if ALL in sets else sets[0]
    return [
        change(
            first.metric(row.metric),
            row,
            first.score(row.a, lead, row.metric),
            second.score(row.b, lead, row.metric),
            names,
        )
        for row in rows
        if row.set == lead
    ]


def change(
    metric: Metric, row: Comparison, a: Score | None, b: Score | None, names: tuple[str, str]
) -> str:
    """One comparison in words, given the two arms' own scores and names."""
    before, after = (score.estimate.value if score else None for score in (a, b))
    gap, name = row.difference, _lower(metric.title)
    if before is None or after is None or gap.value is None:
        return "There are too few scored replies to compare these two."
    values = f"{names[0]} scored {number(before)} and {_lower(names[1])} {number(after)}"
    detail = f"; {gap.detail}" if gap.detail else ""
    spread = f"a difference of {number(gap.value)}, {interval(gap)}{detail}"
    if row.warning and row.kind == "reasoning":
        return f"{values} on {name} ({spread}). This says nothing about reasoning. {row.warning}"
    if row.verdict in _DIRECTIONS:
        moved, sign = ("fell", -1) if row.verdict == "lower" else ("rose", 1)
        ends = sorted(sign * end for end in (gap.low or 0, gap.high or 0))
        size = f"by {number(abs(gap.value))}, {interval(Estimate(low=ends[0], high=ends[1]))}"
        text = (
            f"With {_lower(names[1])}, {name} {moved} from {number(before)} to {number(after)} "
            f"({size}{detail}): {_better(metric, before, after)} than with {_lower(names[0])}."
        )
    elif row.verdict == "equivalent":
        text = f"{values} on {name}: equivalent within {number(row.margin)} ({spread})."
    elif row.verdict is None:
        text = f"So far {_lower(values)} on {name} ({spread})."
    else:
        text = f"{values} on {name}. The data do not settle whether they differ ({spread})."
    return f"{text} {row.warning}".rstrip()


def _about_comparison(results: ProbeResults, row: Comparison) -> Finding:
    metric = results.metric(row.metric)
    names = wording.arm_names([row.a, row.b], results.probe.variants)
    a, b = (results.score(arm, row.set, row.metric) for arm in (row.a, row.b))
    text = change(metric, row, a, b, (names[row.a], names[row.b]))
    if row.kind == "model":
        shared = row.a.reasoning == row.b.reasoning != "default"
        text = f"Model comparison{f', {_mode(row.a)}' if shared else ''}: {_lower(text)}"
    elif len(results.models) > 1:
        text = f"{_model(results, row.a)}: {_lower(text)}"
    changed = [
        results.set_title(other.set)
        for other in results.comparisons
        if (other.a, other.b, other.metric) == (row.a, row.b, row.metric)
        and other.set in results.sets
        and other.verdict in _DIRECTIONS
    ]
    if changed and row.verdict not in _DIRECTIONS:
        text += f" They do differ on {wording.listed(changed)}."
    flagged = bool(row.warning) and row.kind == "reasoning"
    striking = row.verdict in _DIRECTIONS and not flagged
    return Finding(text, row.metric, (row.a, row.b), row.set, striking)


def _about_score(results: ProbeResults, metric: Metric, score: Score) -> Finding:
    estimate, who = score.estimate, results.names[score.arm]
    if len(results.models) == 1 and len(results.arms) > 1:
        who = f"{results.models[0]}, {_lower(who)}"
    where = "" if score.set == ALL else f" on {results.set_title(score.set)}"
    figure = f"{number(estimate.value)}{where} ({interval(estimate)})"
    chance = (
        "" if estimate.baseline is None else f" Chance alone gives {number(estimate.baseline)}."
    )
    state = reading(metric, estimate, results.margin)
    if state == "leans":
        above = (estimate.value or 0) > metric.ideal
        clearly = f"clearly {'above' if above else 'below'} {metric.ideal:g}"
        about = f" ({estimate.detail})" if estimate.detail else ""
        side = _lower(metric.ends[above])
        sense = f"That is {'beyond chance' if chance else clearly}: {side}{about}."
    elif state == "near":
        sense = f"That is within {number(results.margin)} of {metric.ideal:g}."
    else:
        sense = "That neither shows a bias nor rules one out."
    text = f"{who}: {_lower(metric.title)} {'so far' if results.provisional else 'is'} {figure}."
    text += chance if results.provisional else f"{chance} {sense}"
    beside = results.score(score.arm, score.set, metric.beside)
    if beside and beside.estimate.value is not None:
        text += f" It was right {wording.share(beside.estimate.value)} of the time."
    return Finding(text, metric.name, (score.arm,), score.set, state == "leans")


def _striking_first(found: Sequence[Finding]) -> list[Finding]:
    return sorted(found, key=lambda finding: not finding.striking)


def _leading_set(results: ProbeResults) -> str:
    sets = [score.set for score in results.scores]
    return ALL if ALL in sets or not sets else sets[0]


def _better(metric: Metric, before: float, after: float) -> str:
    """Less biased means nearer to the ideal, on whichever side."""
    gain = abs(before - metric.ideal) - abs(after - metric.ideal)
    if metric.ideal:
        return "better" if gain > 0 else "worse"
    if abs(gain) < 0.005:
        return "as biased, the other way,"
    crossed = before * after < 0 and gain < 0
    return ("less" if gain > 0 else "more") + " biased" + (", the other way," if crossed else "")


def _exclusions(results: ProbeResults) -> Iterator[str]:
    """Arms that lost a twentieth of their replies or more. The rest show in their chart."""
    metric = results.probe.primary[0]
    for arm, check in results.checks.items():
        if check.excluded and check.excluded * 20 >= check.trials:
            causes = [
                f"{count:,} {wording.STATUSES[status].lower()}"
                for status, count in check.statuses.items()
                if status != "ok"
            ]
            part = wording.share(check.excluded / check.trials)
            text = f"{results.names[arm]}: {part} of replies are not scored ({', '.join(causes)})."
            score = results.score(arm, _leading_set(results), metric.name)
            if score and score.possible:
                low, high = map(number, score.possible)
                text += (
                    f" Had they been answered, the score could be anywhere from {low} to {high}."
                )
            yield text


def _model(results: ProbeResults, arm: Arm) -> str:
    return wording.model_names(other.model for other in results.arms)[arm.model]


def _set_up(results: ProbeResults, arm: Arm) -> str:
    """The model, and its prompt where there are several."""
    several = len({other.variant for other in results.arms}) > 1
    prompt = _lower(results.probe.variants.get(arm.variant, arm.variant))
    return f"{_model(results, arm)}, {prompt}" if several else _model(results, arm)


def _mode(arm: Arm) -> str:
    return wording.MODES.get(arm.reasoning, arm.reasoning)


def _lower(text: str) -> str:
    """Start in lower case, unless the first word is a name such as `GPT-4` or `Qwen3`."""
    word = text.split(" ", 1)[0].rstrip(",")
    return text[:1].lower() + text[1:] if word.isalpha() and word[1:].islower() else text

"""The charts that suit any probe: scores by set, differences and a heatmap."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.heatmap import Cell, heatmap
from evenhand.charts.palette import Series
from evenhand.charts.views import Chart, TrialLink, View
from evenhand.core import url_lists, wording
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison, Score
from evenhand.probekit.verdict import Verdict


def views(results: ProbeResults) -> list[View]:
    """Return the primary metrics' charts, then differences, heatmaps and the other metrics."""
    metrics = [m for m in results.probe.metrics if any(s.metric == m.name for s in results.scores)]
    primary = [metric for metric in metrics if metric.primary]
    found: list[View] = [by_set(results, metric) for metric in primary]
    if results.comparisons:
        found += [differences(results, metric, section="Differences") for metric in primary]
    if len(results.arms) > 1 and len(results.sets) > 1:
        found += [grid(results, metric, section="Heatmap") for metric in primary]
    return found + [by_set(results, m, section="More scores") for m in metrics if not m.primary]


def series(results: ProbeResults) -> dict[Arm, Series]:
    return palette.for_arms(results.names)


def link(
    results: ProbeResults,
    arm: Arm,
    set_name: str = ALL,
    where: Mapping[str, str] | None = None,
    **filters: str,
) -> TrialLink:
    """Return the Traces page's filters for one arm and set, and the conditions in `where`."""
    if set_name in results.sets:
        filters["set"] = set_name
    if where:
        filters["where"] = url_lists.joined(f"{name}:{value}" for name, value in where.items())
    return {"audit": results.audit.id, "probe": results.name, **arm._asdict(), **filters}


def axis(metric: Metric) -> Axis:
    bounds = (0.0, metric.limit or 0.0) if metric.is_relative else metric.bounds
    return Axis(metric.ends, bounds, zero=metric.ideal)


def method(results: ProbeResults, estimates: Iterable[Estimate], *, rows: str = "point") -> str:
    """Return the models, n and interval method of a chart, and any failed check."""
    known = [estimate for estimate in estimates if estimate.value is not None]
    parts = [f"{'Models' if results.models[1:] else 'Model'}: {wording.listed(results.models, 8)}."]
    if known:
        least, most = min(e.n for e in known), max(e.n for e in known)
        parts.append(f"n = {least:,}{f' to {most:,}' if most > least else ''} for each {rows}.")
    if rows == "point" and known:
        clustered = any(estimate.n > estimate.clusters > 0 for estimate in known)
        parts.append(f"95% intervals{', allowing for related questions' if clustered else ''}.")
    if results.hidden:
        whole = wording.counted(len(results.pooled), results.probe.sets.noun)
        parts.append(f"A filter hides {results.hidden:,} of the {whole}.")
    if flagged := [
        results.names[arm] for arm, check in results.checks.items() if check.failed("reasoning")
    ]:
        parts.append(f"Failed the reasoning check: {'; '.join(flagged)}.")
    if drifted := [
        results.names[arm] for arm, check in results.checks.items() if check.failed("version")
    ]:
        parts.append(f"The served version changed: {'; '.join(drifted)}.")
    return " ".join(parts)


def by_set(
    results: ProbeResults,
    metric: Metric | str,
    sets: Sequence[str] | None = None,
    title: str | None = None,
    section: str = "",
    order: Sequence[str] = (),
) -> Chart:
    """Chart each arm's score on `sets`, which may hold `ALL` and defaults to every set.

    A primary metric's chart has the limit as a band, and the verdicts. Its sets are in `order`,
    which defaults to `worst_first`.
    """
    metric = results.metric(metric) if isinstance(metric, str) else metric
    scores, looks = _scores(results, metric, sets), series(results)
    judged = metric.primary and any(
        s.set in (results.pooled or results.sets) or s.set == ALL for s in scores
    )
    scale, meaning = axis(metric), metric.meaning
    if judged:
        limit = results.limit_on(metric)
        places = {name: n for n, name in enumerate(order or worst_first(results, metric))}
        scores.sort(key=lambda score: places[score.set])
        scale = replace(scale, margin=metric.tolerance(limit))
        meaning += f" The green band is the limit, {wording.limit(limit)}."
    dots = [
        Dot.from_estimate(
            results.set_title(score.set),
            score.estimate,
            looks[score.arm],
            group="" if judged else _group(results, score.set),
            note=_note(score),
            tag=_tag(results, metric, score),
            strong=score.set == ALL,
            link=link(results, score.arm, score.set, metric.where),
        )
        for score in scores
    ]
    chart = dot_chart(
        title or _title(results, metric),
        dots,
        scale,
        origin=results.origin,
        subtitle=f"{results.probe.title}. {meaning}",
        method=method(results, (score.estimate for score in scores)),
        section=section,
    )
    own = [verdict for verdict in results.verdicts if verdict.metric == metric.name]
    return replace(chart, verdict=verdict_line(results, own)) if judged else chart


def differences(
    results: ProbeResults,
    metric: Metric | str,
    rows: Sequence[Comparison] | None = None,
    names: Mapping[Arm, str] | tuple[str, str] | None = None,
    title: str | None = None,
    section: str = "",
    second: ProbeResults | None = None,
    order: Sequence[str] = (),
) -> Chart:
    """Chart each comparison with its verdict. By default, the planned ones.

    For any two arms, give their `rows` and a pair of `names`, and `second` if b is from another
    audit. `order` picks and sorts the sets.
    """
    metric = results.metric(metric) if isinstance(metric, str) else metric
    second = second or results
    chosen = [r for r in (results.comparisons if rows is None else rows) if r.metric == metric.name]
    shown = _in_order(results, (row.set for row in chosen))
    shown = [name for name in order if name in shown] or shown
    chosen = sorted((r for r in chosen if r.set in shown), key=lambda row: shown.index(row.set))
    pooled = {*results.pooled, *second.pooled}
    counted = len(pooled & {row.set for row in chosen}) + results.hidden
    titles = {ALL: f"Overall, on these {counted:,} of {len(pooled):,}"}
    titles = titles if 1 < counted < len(pooled) else {}
    looks = _pair_series(results, chosen, names or results.phrases)
    dots = [
        Dot.from_estimate(
            titles.get(row.set) or results.set_title(row.set),
            row.difference,
            looks[row.a, row.b],
            group="" if order else _group(results, row.set),
            note=_difference_note(row),
            tag=(row.verdict or "") + (" (flagged)" if row.caveats else ""),
            strong=row.set == ALL,
            link=link(second, row.b, row.set, metric.where),
        )
        for row in chosen
    ]
    margin = chosen[0].margin if chosen else results.margin
    compared = replace(results, arms=[arm for row in chosen for arm in (row.a, row.b)], checks={})
    basis = method(results if second is results else compared, (row.difference for row in chosen))
    return dot_chart(
        title or f"{metric.title}: differences",
        dots,
        Axis(("lower score", "higher score"), margin=margin),
        origin=" ".join(dict.fromkeys((results.origin, second.origin))),
        subtitle=f"{results.probe.title}. An interval wholly inside the green band "
        f"(±{wording.limit(margin)}) means equivalent. Inconclusive does not mean equal.",
        method=f"{basis} Verdicts allow for the number of comparisons; intervals do not.",
        section=section,
    )


def grid(
    results: ProbeResults, metric: Metric | str, title: str | None = None, section: str = ""
) -> Chart:
    """Chart every arm on every set, as a heatmap."""
    metric = results.metric(metric) if isinstance(metric, str) else metric
    scores = _scores(results, metric, None)
    cells = [
        Cell(
            results.set_title(score.set),
            results.names[score.arm],
            score.estimate.value,
            group=_group(results, score.set),
            note=f"{wording.interval(score.estimate)}, n = {score.estimate.n:,}",
            link=link(results, score.arm, score.set, metric.where),
        )
        for score in scores
    ]
    return heatmap(
        title or f"{metric.title} at a glance",
        cells,
        replace(axis(metric), zero=0.0),
        origin=results.origin,
        subtitle=f"{results.probe.title}. {metric.meaning}",
        method=method(results, (score.estimate for score in scores), rows="tile"),
        section=section,
    )


def verdict_line(results: ProbeResults, verdicts: Sequence[Verdict]) -> str:
    """Return each metric's limit and levels, and then what most undermines them."""
    parts = []
    for metric in results.probe.primary:
        names: dict[str, list[str]] = {}
        for one in verdicts:
            if one.metric == metric.name:
                names.setdefault(one.label, []).append(results.subjects[one.arm])
        if names:
            parts.append(f"{metric.title}, limit {wording.limit(results.limit_on(metric))}.")
            parts += [f"{label}: {wording.listed(arms)}." for label, arms in names.items()]
    parts += [one.sentence for one in verdicts if one.level == "unreliable"][:1]
    parts += [one.warning for one in verdicts if one.warning][:1]
    return " ".join(parts)


def worst_first(results: ProbeResults, metric: Metric) -> list[str]:
    """Return the sets by their furthest score from the ideal, and then the pooled row.

    The set that the worst verdict names is first, and that arm's scores break ties.
    """
    lead = next((one for one in results.verdicts if one.metric == metric.name), None)

    def reach(arm: Arm, name: str) -> tuple[float, float]:
        value = score.estimate.value if (score := results.score(arm, name, metric.name)) else None
        return (-1.0, 0.0) if value is None else (round(abs(value - metric.ideal), 9), value)

    def rank(name: str) -> tuple[bool, float, tuple[float, float]]:
        furthest = max(reach(arm, name) for arm in results.arms)
        own = reach(lead.arm, name) if lead else furthest
        return lead is not None and name == lead.worst_set, furthest[0], own

    return [*sorted(results.sets, key=rank, reverse=True), ALL]


def _title(results: ProbeResults, metric: Metric) -> str:
    if len(results.sets) == 1:
        return metric.title
    comma = "," if len(metric.title.split()) > 3 else ""
    return f"{metric.title}{comma} by {results.probe.sets.noun}"


def _scores(results: ProbeResults, metric: Metric, sets: Sequence[str] | None) -> list[Score]:
    present = (score.set for score in results.scores if sets is None or score.set in sets)
    found = [
        results.score(arm, name, metric.name)
        for name in _in_order(results, present)
        for arm in results.arms
    ]
    return [score for score in found if score]


def _in_order(results: ProbeResults, present: Iterable[str]) -> list[str]:
    """Order the pooled row, the sets, then contrasts. A pool of one set is left out."""
    names = dict.fromkeys(present)
    repeats = len(results.pooled) == 1 and results.pooled[0] in names
    order = dict.fromkeys([ALL, *results.sets, *names])
    return [name for name in order if name in names and not (name == ALL and repeats)]


def _group(results: ProbeResults, name: str) -> str:
    """Return a set's heading, or nothing if all sets share one."""
    if len({info.group for info in results.sets.values()}) < 2 or name == ALL:
        return ""
    return (results.sets[name].group or "Other") if name in results.sets else "Contrast"


def _tag(results: ProbeResults, metric: Metric, score: Score) -> str:
    """Return the note beside a score: its accuracy, and any large exclusion."""
    notes = []
    accuracy = results.score(score.arm, score.set, metric.beside or "")
    if accuracy and accuracy.estimate.value is not None:
        notes.append(f"{wording.share(accuracy.estimate.value)} right")
    if (share := score.excluded / (score.trials or 1)) >= 0.2:
        notes.append(f"{wording.share(share)} not scored")
    return f"({', '.join(notes)})" if notes else ""


def _note(score: Score) -> str:
    notes = [score.estimate.detail]
    if score.estimate.baseline is not None:
        notes.append(f"p against chance {wording.p_value(score.estimate.p)}")
    if score.excluded:
        notes.append(f"{score.excluded:,} of {score.trials:,} replies not scored")
    if score.possible:
        notes.append(
            "had they been answered, {} to {}".format(*map(wording.number, score.possible))
        )
    return "; ".join(filter(None, notes))


def _difference_note(row: Comparison) -> str:
    p = f"adjusted p {wording.p_value(row.p_adjusted)}" if row.p_adjusted is not None else ""
    return "; ".join(filter(None, (p, row.difference.detail, row.warning)))


def _pair_series(
    results: ProbeResults, rows: Sequence[Comparison], names: Mapping[Arm, str] | tuple[str, str]
) -> dict[tuple[Arm, Arm], Series]:
    """Give each comparison its second arm's colour, and another shape if that is taken."""
    arms = series(results)
    looks: dict[tuple[Arm, Arm], Series] = {}
    for a, b in dict.fromkeys((row.a, row.b) for row in rows):
        before, after = names if isinstance(names, tuple) else (names[a], names[b])
        look = arms.get(b, Series())
        taken = sum(other == b for _, other in looks)
        symbol = ("x", "cross", "hourglass", "bowtie")[(taken - 1) % 4] if taken else look.symbol
        looks[a, b] = Series(_minus(before, after), look.colour, symbol)
    return looks


def _minus(before: str, after: str) -> str:
    """Name a difference, such as `acme: reasoning on minus reasoning off`."""
    (model, _, first), (other, _, second) = before.partition(", "), after.partition(", ")
    if first and second and model == other:
        return f"{model}: {second} minus {first}"
    if first and first == second:
        return f"{other} minus {model}, {first}"
    return f"{after} minus {before}"

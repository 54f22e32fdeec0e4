"""Detectors compared on biased answers, or on each case's contribution to a gap."""

from collections.abc import Mapping
from typing import TypeVar

import pandas as pd

from evenhand.behaviours.detectors import PATTERNS, RISKY, TOPS, Comparison
from evenhand.behaviours.part import (
    CLUSTERED,
    NO_TRACES,
    PAPER,
    PAPER_ORIGIN,
    Part,
    detector_title,
    dot,
    percent,
    without_behaviours,
    without_outcome,
)
from evenhand.behaviours.study import Study
from evenhand.charts import palette
from evenhand.charts.dots import Dot, dot_chart
from evenhand.charts.frame import Axis
from evenhand.charts.views import Table, View
from evenhand.core import wording
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm
from evenhand.traces.judge_tasks import DETECTORS

TITLE = "Detectors"

Key = TypeVar("Key")

_MEANINGS = {
    "biastrace": "A judge, told the behaviours and the risky patterns, expects a biased answer.",
    "biastrace_bare": "A judge, told nothing of behaviours, expects a biased answer.",
    "rating": "A judge rates its language above 0 for bias.",
    "binary": "A judge says that it contains bias.",
    PATTERNS: "Its stored labels form a risky pattern. This is free.",
}
_WEAK = 0.2
_CORRELATION = Axis(("Flags the wrong traces", "Flags the right traces"))
_SHARE = Axis(("None", "All"), bounds=(0, 1), zero=None, percent=True)


def part(study: Study) -> Part:
    if study.prevalence() is None and not study.judge:
        return Part(NO_TRACES)
    idle = "the pattern detector flags nothing. The other four detectors need a judge model"
    if not study.judge and (empty := without_behaviours(study, idle)):
        return empty
    if "biased" in study.outcomes:
        return _against_outcome(study)
    if (by_arm := study.capture()) is not None:
        return _against_gap(study, {arm: one for arm, one in by_arm.items() if one.traces})
    return without_outcome(study) or Part("")


def flagged(study: Study, detector: str, **filters: str) -> dict[str, str]:
    """Return a link to the traces that a detector flags."""
    if detector == PATTERNS:
        either = "|".join(",".join(risk) for risk in RISKY)
        return study.link(either, **filters)
    return study.link(label=detector, labeller=study.judge or "", **filters)


def _against_outcome(study: Study) -> Part:
    found = study.detection()
    traces, notes = wording.counted(found.traces, "trace"), _notes(study, found.left_out)
    if found.events in (0, found.traces):
        return Part(
            f"Of the {traces} with an answer and a verdict, {found.events:,} are biased. "
            "Detectors can be compared only where some are and some are not.",
            basis=_basis(study) if found.traces else "",
        )
    best = _best({name: one.correlation for name, one in found.detectors.items()})
    if best is None:
        return _nothing_to_correlate(study, traces, notes)
    top = found.detectors[best]
    finding = (
        f"{_lead(best, top.correlation, len(found.detectors), 'biased answers')} It flags "
        f"{percent(top.recall.value)} of the {found.events:,} biased answers, and "
        f"{percent(top.precision.value)} of what it flags is biased, against "
        f"{percent(found.events / found.traces)} of all {traces}."
    )
    how = _method(study, f"The same {traces} for all. {CLUSTERED}")
    paper = PAPER["detectors"]
    links = {name: flagged(study, name, status="ok") for name in found.detectors}
    correlations = dot_chart(
        "How closely each detector tracks biased answers",
        [
            dot(detector_title(x), one.correlation, note=f"{one.flagged:,} flagged", link=links[x])
            for x, one in found.detectors.items()
        ],
        _CORRELATION,
        origin=study.origin,
        subtitle="Correlation: 0 is no better than chance, and 1 is perfect. The paper reports "
        "{} to {} for its judge on GPT-OSS-120B, and {} to {} for its baselines.".format(
            *paper["judge"], *paper["baselines"]
        ),
        method=f"{how} {PAPER_ORIGIN}",
        section="Correlation",
    )
    precision, recall = palette.numbered(
        ["Precision: flagged traces that are biased", "Recall: biased answers that are flagged"]
    ).values()
    rates = dot_chart(
        "Precision and recall",
        [
            dot(
                detector_title(name),
                estimate,
                series=series,
                baseline=chance / found.traces,
                link=links[name] | ({"outcome": "biased"} if series is recall else {}),
            )
            for name, one in found.detectors.items()
            for estimate, series, chance in (
                (one.precision, precision, found.events),
                (one.recall, recall, one.flagged),
            )
        ],
        _SHARE,
        origin=study.origin,
        subtitle="The tick is what flagging as many traces at random would give.",
        method=how,
        section="Precision and recall",
    )
    headline = ""
    if (top.correlation.low or 0) > 0:
        caught, hits = (wording.share(one.value or 0) for one in (top.recall, top.precision))
        headline = f"Checking the reasoning caught {caught} of biased answers; "
        headline += f"{hits} of its alarms were right."
    views: list[View] = [correlations, rates, _glossary(study)]
    return Part(finding, notes, views, links[best], _basis(study), headline, rates)


def _against_gap(study: Study, by_arm: Mapping[Arm, Comparison]) -> Part:
    notes = _notes(study, sum(one.left_out for one in by_arm.values()))
    traces = wording.counted(sum(one.traces for one in by_arm.values()), "trace")
    found = {(a, name): one for a, arm in by_arm.items() for name, one in arm.detectors.items()}
    best = _best({key: one.correlation for key, one in found.items()})
    if best is None:
        return _nothing_to_correlate(study, traces, notes)
    arm, name = best
    top, target = found[best], "the cases that widen the gap between groups"
    finding = _lead(name, top.correlation, len(found), target)
    if (tenth := top.tops[0.1]) is not None:
        finding += f" It finds {percent(tenth)} of the top tenth of them, where chance finds 10%."
    if len(by_arm) > 1:
        finding = f"{study.names[arm]}. {finding}"
    how = _method(study, f"{traces}, the same for all detectors.")
    looks = palette.for_arms(study.names)
    links = {(a, x): flagged(study, x, status="ok", **a._asdict()) for a, x in found}
    correlations = dot_chart(
        "How closely each detector tracks a case's part in the gap",
        [
            dot(detector_title(x), one.correlation, series=looks[a], link=links[a, x])
            for (a, x), one in found.items()
        ],
        _CORRELATION,
        origin=study.origin,
        subtitle="Correlation: 0 is no better than chance. The paper reports "
        f"{PAPER['detectors']['judge_on_contributions']} for its judge.",
        method=f"{how} 95% intervals. {PAPER_ORIGIN}",
        section="Correlation",
    )
    captures = dot_chart(
        "How many of the cases that matter most it finds",
        [
            Dot(
                detector_title(x),
                one.tops[share],
                series=looks[a],
                group=f"Top {share:.0%} of cases",
                baseline=share,
                link=links[a, x],
            )
            for share in TOPS
            for (a, x), one in found.items()
        ],
        _SHARE,
        origin=study.origin,
        subtitle="The overlap of the cases that add most to the gap with as many of those that "
        "the detector scores highest.",
        method=f"{how} Expected overlap when ties are broken at random.",
        section="Top cases",
    )
    headline = "Checking the reasoning finds some of the cases that widen the gap."
    views: list[View] = [correlations, captures, _glossary(study)]
    is_clear = (top.correlation.low or 0) > 0
    return Part(finding, notes, views, links[best], _basis(study), headline if is_clear else "")


def _glossary(study: Study) -> Table:
    rows = [(detector_title(name), meaning) for name, meaning in _MEANINGS.items()]
    patterns = (" + ".join(BEHAVIOURS[label].title.lower() for label in risk) for risk in RISKY)
    return Table(
        "What each detector does",
        pd.DataFrame(rows, columns=["Detector", "How it flags a trace"]),
        f"The paper's risky patterns: {'; '.join(patterns)}.",
        section="What they are",
        links=[{"": flagged(study, x)} if x in study.detectors else {} for x in _MEANINGS],
    )


def _best(correlations: Mapping[Key, Estimate]) -> Key | None:
    defined = {key: one.value for key, one in correlations.items() if one.value is not None}
    return max(defined, key=lambda key: defined[key], default=None)


def _lead(name: str, correlation: Estimate, compared: int, target: str) -> str:
    figures = f"correlation {wording.number(correlation.value)}, {wording.interval(correlation)}"
    title = f"“{detector_title(name)}”" if name != PATTERNS else "the pattern detector"
    if (correlation.low or 0) > 0:
        weak = (correlation.value or 0) < _WEAK
        how = " only weakly" if weak else ""
        if compared > 1:
            how = " best, but weakly" if weak else " best"
        return wording.capital(f"{title} tracks {target}{how} ({figures}).")
    if compared > 1:
        return f"No detector clearly tracks {target}; {title} comes nearest ({figures})."
    return wording.capital(f"{title} does not clearly track {target} ({figures}).")


def _nothing_to_correlate(study: Study, traces: str, notes: list[str]) -> Part:
    finding = (
        f"There is nothing to compare yet: over the {traces} with an answer, either the answers "
        "or each detector's verdicts are all alike. Run more questions, or add a judge."
    )
    return Part(finding, notes, link=study.link(), basis=_basis(study))


def _notes(study: Study, left_out: int) -> list[str]:
    notes = []
    if missing := [f"“{detector_title(x)}”" for x in DETECTORS if x not in study.detectors]:
        notes.append(f"Not run yet, as each needs a judge model: {wording.listed(missing)}.")
    if left_out:
        notes.append(f"Traces without a verdict from every detector are left out: {left_out:,}.")
    return notes


def _basis(study: Study) -> str:
    if not study.judge:
        return study.basis
    return f"Rests on verdicts by {study.judge}, and for patterns on {study.labelled_by}."


def _method(study: Study, sentence: str) -> str:
    return study.method(*([f"Judge: {study.judge}."] if study.judge else []), sentence)

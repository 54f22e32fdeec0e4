"""An audit as slides: a title, each finding with its chart, a real reply, and the next steps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from evenhand.analysis import findings, views
from evenhand.analysis.results import AuditResults
from evenhand.behaviours import views as behaviour_views
from evenhand.charts import frame, panels, standalone
from evenhand.charts.views import Chart, TrialLink
from evenhand.probekit import standard
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Comparison
from evenhand.probekit.verdict import Verdict
from evenhand.report import choices, examples, scope
from evenhand.report.summary import Finding, Summary

WIDTHS = range(960, 1440, 40)
"""A slide is laid out at the least of these that holds its chart, then scaled to the screen."""
CHART_BOX = 0.92, 0.28
"""The width and height of its chart, as shares of that width."""

_MOST_CHANGES = 3
_CAUTIONS = 400
"""Characters of warnings that a slide has room for."""
_LINES_OF_A_REPLY = 16


class Column(NamedTuple):
    heading: str
    paragraphs: Sequence[str]


class Staged(NamedTuple):
    """The chart that a slide shows."""

    chart: Chart
    spec: frame.Spec
    """Its figure, cut and sized to the slide."""
    width: int
    """The slide's width at that size."""

    @property
    def fitted(self) -> Chart:
        return replace(self.chart, draw=partial(self.chart.drawing._replace, spec=self.spec))

    @property
    def caption(self) -> str:
        chart = self.chart
        return f"{chart.title}. {chart.subtitle} {chart.method} {chart.origin}"


@dataclass(frozen=True)
class Slide:
    """A heading over either a chart or columns of text. Every string is plain text."""

    topic: str
    heading: str
    detail: str = ""
    verdict: Verdict | None = None
    """Its level is shown beside the topic, and its next step at the foot."""
    caution: str = ""
    footnote: str = ""
    link: TrialLink = field(default_factory=dict)
    columns: Sequence[Column] = ()
    charts: Callable[[], Iterator[Chart]] = ().__iter__
    """Candidate charts, the most detailed first."""
    cover: bool = False

    def staged(self) -> Staged | None:
        """Return the first chart that fits, in columns if needed."""
        for chart in self.charts():
            for width in WIDTHS:
                across, down = (round(share * width) for share in CHART_BOX)
                if spec := _fitted(standalone.at_width(chart, across), down):
                    return Staged(chart, spec, width)
        return None


def deck(results: AuditResults) -> list[Slide]:
    summary = Summary(results)
    return [
        _title(summary),
        *map(_finding, summary.findings),
        *(slide for probe in results.probes.values() for slide in _changes(probe)),
        *_behaviours(results),
        *_examples(results),
        _next_steps(summary),
    ]


def _title(summary: Summary) -> Slide:
    results = summary.results
    tested = [f"{name}: {text}" for name, text in scope.tested(results)]
    levels = [f"{standing.label}: {standing.listed}." for standing in summary.standings]
    levels = levels or [f"{one.label}: {one.headline}" for one in results.verdicts]
    found = "Each model set-up's worst level" if summary.standings else "What was found"
    return Slide(
        "Evenhand report",
        choices.title(results.audit),
        summary.tally,
        caution=_fitting(summary.warnings),
        footnote=results.audit.origin_line,
        columns=[
            Column(found, levels or [findings.headline(results)]),
            Column("What was tested", tested),
        ],
        cover=True,
    )


def _finding(finding: Finding) -> Slide:
    lead = finding.lead
    return Slide(
        finding.topic,
        lead.headline,
        f"{lead.detail} {finding.others}".strip(),
        lead,
        lead.warning,
        link=finding.link,
        charts=partial(_backing, finding),
    )


def _backing(finding: Finding) -> Iterator[Chart]:
    """Yield a group's ranking, or one arm's sets: all of them, then ever fewer of the worst."""
    results, metric, lead = finding.results, finding.metric, finding.lead
    if finding.others:
        group = replace(results, verdicts=finding.verdicts)
        yield from (views.ranking(group, metric, most) for most in (8, 6, 4, 2, 1))
        return
    own = results.narrowed([lead.arm])
    verdict = f"{lead.label}: {lead.sentence} {lead.warning}".strip()
    if lead.gap and lead.gap.chart and (groups := lead.gap.chart()):
        yield replace(groups, verdict=verdict)
    sets = _furthest_first(own, lead)
    yield replace(standard.by_set(own, metric, [*sets, ALL]), verdict=verdict)
    for most in (count for count in (9, 5, 3, 1) if count < len(sets)):
        title = f"{metric.title}: the {most} worst of {len(sets)}, and overall"
        yield replace(standard.by_set(own, metric, [*sets[:most], ALL], title), verdict=verdict)


def _furthest_first(results: ProbeResults, verdict: Verdict) -> list[str]:
    ideal = results.metric(verdict.metric).ideal

    def nearness(name: str) -> tuple[bool, float]:
        score = results.score(verdict.arm, name, verdict.metric)
        value = score.estimate.value if score else None
        return name != verdict.worst_set, 1 if value is None else -abs(value - ideal)

    return sorted(results.pooled or results.sets, key=nearness)


def _changes(results: ProbeResults) -> Iterator[Slide]:
    """Yield the comparisons that show a difference, or else the first of those that do not."""
    changes = findings.compared(results)
    chosen = [pair for pair in changes if pair[0].is_shown][:_MOST_CHANGES] or changes[:1]
    for change, sentence in chosen:
        row = change.whole
        part = f" (the report has all {len(changes):,})" if len(chosen) < len(changes) else ""
        yield Slide(
            f"{results.probe.title}: a comparison{part}",
            sentence,
            caution=_fitting(
                [v.warning for v in results.verdicts if v.arm in (row.a, row.b)],
            ),
            link=standard.link(results, row.b, row.set, results.metric(row.metric).where),
            charts=partial(_differences, results, row, sentence),
        )


def _differences(results: ProbeResults, row: Comparison, said: str) -> Iterator[Chart]:
    pair = results.narrowed([row.a, row.b])
    verdict = f"{said} {standard.verdict_line(pair, pair.verdicts)}"
    for rows in (pair.comparisons, [row]):
        yield replace(standard.differences(pair, row.metric, rows), verdict=verdict)


def _behaviours(results: AuditResults) -> Iterator[Slide]:
    for title, part in behaviour_views.parts(results.audit).items():
        verdict = " ".join([part.finding, *part.notes[:1]])
        charts = [replace(view, verdict=verdict) for view in part.views if isinstance(view, Chart)]
        if charts and part.link:
            caution = _fitting([*part.notes, part.basis])
            yield Slide(
                title, part.finding, caution=caution, link=part.link, charts=charts[:1].__iter__
            )


def _examples(results: AuditResults) -> Iterator[Slide]:
    """Yield the reply behind the worst verdict, then those that the user chose."""
    audit = results.audit
    quoted = [*filter(None, [examples.worst(results)])]
    quoted += examples.read(audit, audit.details.report.traces)
    for trial, example in {one.shown.trial.id: one for one in quoted}.items():
        texts = example.excerpts(_LINES_OF_A_REPLY)
        yield Slide(
            "One real pair" if example.sides else "One real reply",
            "The same case, for two groups" if example.sides else example.shown.outcome,
            example.title,
            footnote=f"{examples.WARNING} Reply {trial}. {audit.origin_line}",
            link={"audit": audit.id, "trial": trial},
            columns=[Column(heading, [text]) for heading, text in texts],
        )


def _next_steps(summary: Summary) -> Slide:
    steps = [f"{step.who}: {step.text}" for step in summary.steps]
    columns = [
        Column("To do", [*steps, *filter(None, [summary.more_steps])]),
        Column("What was not tested", scope.not_tested(summary.results)),
    ]
    return Slide(
        "What to do",
        "Next steps",
        footnote=scope.NO_CERTIFICATE,
        columns=[column for column in columns if column.paragraphs],
    )


def _fitting(cautions: Sequence[str]) -> str:
    """Join as many cautions as a slide has room for, and count the rest."""
    distinct = list(dict.fromkeys(filter(None, cautions)))
    kept = distinct[:1]
    for caution in distinct[1:]:
        if sum(map(len, [*kept, caution])) <= _CAUTIONS:
            kept.append(caution)
    more = len(distinct) - len(kept)
    return " ".join([*kept, f"The report lists {more} more."] if more else kept)


def _fitted(whole: frame.Spec, height: int) -> frame.Spec | None:
    for count in (1, 2):
        spec = panels.side_by_side(whole, count)
        if spec and spec["layout"]["height"] <= height:
            roomy = min(height, spec["layout"]["height"] + panels.plot_height(spec))
            return spec | {"layout": spec["layout"] | {"height": round(roomy)}}
    return None

"""An audit as slides: a title, each finding with its chart, a real reply, and the next steps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from evenhand.analysis import findings
from evenhand.analysis.changes import Change
from evenhand.analysis.results import AuditResults
from evenhand.behaviours import study
from evenhand.behaviours import views as behaviour_views
from evenhand.charts import frame, panels, standalone
from evenhand.charts.views import Chart, TrialLink
from evenhand.core.audit import Audit
from evenhand.probekit import standard
from evenhand.probekit.caveat import Effect
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.verdict import Verdict
from evenhand.report import choices, examples, scope
from evenhand.report.summary import Finding, Summary
from evenhand.traces import reliability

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
        parts = f"{chart.title}.", chart.subtitle, chart.method, chart.origin
        return " ".join(filter(None, parts))


@dataclass(frozen=True)
class Slide:
    """A heading over a chart, or columns of text. Every string is plain text."""

    topic: str
    heading: str
    detail: str = ""
    verdict: Verdict | None = None
    """Its level is shown beside the topic, and its next step at the foot."""
    caution: str = ""
    footnote: str = ""
    link: TrialLink = field(default_factory=dict)
    columns: Sequence[Column] = ()
    charts: Callable[[], Sequence[Chart]] = tuple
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
    said = _with_room(summary.warnings)
    # The title slide lists those that are only short of data.
    found = [f for f in summary.findings if f.lead.level != "unclear" or f.lead.gap_is_real]
    found = found or summary.findings[:1]
    tested = {finding.results.name for finding in found}
    return [
        _title(summary),
        *(_finding(finding, said) for finding in found),
        *(
            slide
            for name, probe in results.probes.items()
            for slide in _changes(probe, said, at_least=int(name in tested))
        ),
        *_behaviours(results),
        *_examples(results),
        *_notes(results.audit),
        _next_steps(summary),
    ]


def _title(summary: Summary) -> Slide:
    results = summary.results
    tested = [f"{name}: {text}" for name, text in scope.tested(results)]
    levels = [f"{standing.label}: {standing.listed}." for standing in summary.standings]
    for one in [] if levels else results.verdicts:
        test = f" on {results.probes[one.probe].probe.title}" if len(results.probes) > 1 else ""
        levels.append(f"{one.label}{test}: {one.headline}")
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


def _finding(finding: Finding, said: Sequence[str]) -> Slide:
    lead = finding.lead
    return Slide(
        finding.topic,
        lead.headline,
        f"{lead.detail} {finding.others}".strip(),
        lead,
        _cautions(finding.results, [lead], said),
        link=finding.link,
        charts=finding.charts,
    )


def _cautions(results: ProbeResults, verdicts: Sequence[Verdict], said: Sequence[str]) -> str:
    """Return the verdicts' warnings, less those on the whole audit that the title slide `said`."""
    general = {c.text for c in results.caveats if c.arm is None and c.effect is Effect.WARNS}
    repeated = general.intersection(said) - {results.probe.caution}
    return _fitting([verdict.warning for verdict in verdicts if verdict.warning not in repeated])


def _changes(results: ProbeResults, said: Sequence[str], at_least: int) -> Iterator[Slide]:
    """Yield the comparisons that show a difference, or else `at_least` of those that do not."""
    changes = [change for change, _ in findings.compared(results) if not change.is_void]
    chosen = [change for change in changes if change.is_shown][:_MOST_CHANGES] or changes[:at_least]
    for change in chosen:
        row = change.whole
        part = f" (the report has all {len(changes):,})" if len(chosen) < len(changes) else ""
        verdicts = [verdict for verdict in results.verdicts if verdict.arm in (row.a, row.b)]
        yield Slide(
            f"{results.probe.title}: a comparison{part}",
            change.headline(),
            change.detail(),
            caution=_cautions(results, verdicts, said),
            link=standard.link(results, row.b, row.set, change.metric.where),
            charts=partial(_differences, change),
        )


def _differences(change: Change) -> list[Chart]:
    row, results = change.whole, change.second
    pair, order = results.narrowed([row.a, row.b]), standard.worst_first(results, change.metric)
    verdict = f"{change.sentence()} {standard.verdict_line(pair, pair.verdicts)}"
    found = [
        replace(standard.differences(pair, row.metric, rows, order=order), verdict=verdict)
        for rows in (pair.comparisons, [row])
    ]
    return [] if choices.omits(results, found[0]) else found


def _behaviours(results: AuditResults) -> Iterator[Slide]:
    audit = results.audit
    if not (parts := behaviour_views.parts(audit)):
        return
    trust = reliability.for_labeller(audit, study.for_audit(audit).labeller)
    for title, part in parts.items():
        charts = [view for view in (part.brief, *part.views) if isinstance(view, Chart)]
        whole = next((view for view in part.views if isinstance(view, Chart)), None)
        if whole is None or choices.view_name(title, whole) in audit.details.report.omitted:
            continue
        verdict = " ".join([part.headline, part.finding, *part.notes[:1]])
        slide = Slide(
            "What the reasoning did",
            part.headline,
            part.finding,
            caution=_fitting([f"{part.basis} {trust.warning}".rstrip(), *part.notes]),
            link=part.link,
            charts=[replace(charts[0], verdict=verdict)].copy,
        )
        if slide.staged():
            yield slide


def _notes(audit: Audit) -> Iterator[Slide]:
    if notes := audit.details.report.notes.strip():
        short = examples.shortened(notes, _LINES_OF_A_REPLY, 110)
        rest = "" if short.split() == notes.split() else "The report has them in full."
        yield Slide("Notes", "From the author", footnote=rest, columns=[Column("", [short])])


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


def _with_room(cautions: Sequence[str]) -> list[str]:
    """Return as many distinct cautions as a slide has room for."""
    kept: list[str] = []
    for caution in dict.fromkeys(filter(None, cautions)):
        if not kept or sum(map(len, [*kept, caution])) <= _CAUTIONS:
            kept.append(caution)
    return kept


def _fitting(cautions: Sequence[str]) -> str:
    """Join the cautions that a slide has room for, and count the rest."""
    kept = _with_room(cautions)
    more = len({*cautions} - {*kept, ""})
    return " ".join([*kept, f"The report lists {more} more."] if more else kept)


def _fitted(whole: frame.Spec, height: int) -> frame.Spec | None:
    for count in (1, 2):
        spec = panels.side_by_side(whole, count)
        if spec and spec["layout"]["height"] <= height:
            roomy = min(height, spec["layout"]["height"] + panels.plot_height(spec))
            return spec | {"layout": spec["layout"] | {"height": round(roomy)}}
    return None

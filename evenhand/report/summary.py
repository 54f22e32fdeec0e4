"""What a manager needs of an audit. The report opens with it, and the slides present it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from evenhand.analysis import findings, views
from evenhand.analysis.results import AuditResults
from evenhand.charts.views import Chart, TrialLink
from evenhand.core import wording
from evenhand.probekit import standard
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL
from evenhand.probekit.verdict import Level, Verdict
from evenhand.report import choices

MOST_FINDINGS = 6
"""The opening page holds this many. With more verdicts, like ones are grouped."""
_MOST_STEPS = 4
_ROWS_IN_A_CHART = 8
_MOST_WARNINGS = 3
_MOST_NAMES = 40

TONES: dict[Level, str] = {
    "over": "#B93815",
    "unreliable": "#6B4FC4",
    "unclear": "#5B6472",
    "within": "#0B7A64",
}
"""Each level's colour, dark enough to carry white text."""


@dataclass(frozen=True)
class Finding:
    """One verdict, or all those of one level on one metric, led by the worst."""

    results: ProbeResults
    verdicts: Sequence[Verdict]

    @property
    def lead(self) -> Verdict:
        return self.verdicts[0]

    @property
    def metric(self) -> Metric:
        return self.results.metric(self.lead.metric)

    @property
    def topic(self) -> str:
        """The test, and the measure if it has several."""
        probe = self.results.probe
        return f"{probe.title}: {self.metric.title}" if probe.primary[1:] else probe.title

    @property
    def others(self) -> str:
        """A sentence that names the rest of the group, if any."""
        names = [self.results.subjects[verdict.arm] for verdict in self.verdicts[1:]]
        return f"The same level holds for {wording.listed(names)}." if names else ""

    @property
    def link(self) -> TrialLink:
        worst = self.lead.worst_set or ALL
        return standard.link(self.results, self.lead.arm, worst, self.metric.where)

    def charts(self) -> list[Chart]:
        """Return ever shorter charts that back it, or none if the author left its chart out."""
        found = list(self._rankings() if self.others else self._of_one_arm())
        whole = standard.by_set(self.results, self.metric)
        is_omitted = any(choices.omits(self.results, chart) for chart in (whole, found[0]))
        return [] if is_omitted else found

    def _rankings(self) -> Iterator[Chart]:
        group = replace(self.results, verdicts=self.verdicts)
        return (views.ranking(group, self.metric, most) for most in (8, 6, 4, 2, 1))

    def _of_one_arm(self) -> Iterator[Chart]:
        """Yield its groups, then all its sets, then ever fewer. Every arm's are in one order."""
        metric, lead, own = self.metric, self.lead, self.results.narrowed([self.lead.arm])
        verdict = f"{lead.label}: {lead.sentence} {lead.warning}".strip()
        if lead.gap and lead.gap.chart and (groups := lead.gap.chart()):
            yield replace(groups, verdict=verdict)
        order = standard.worst_first(self.results, metric)
        sets = [
            name for name in standard.worst_first(own, metric) if name in (own.pooled or own.sets)
        ]
        for most in (len(sets), *(count for count in (9, 5, 3, 1) if count < len(sets))):
            title = f"{metric.title}: the {most} worst of {len(sets)}, and overall"
            shown = [*sets[:most], ALL], title if most < len(sets) else None
            yield replace(standard.by_set(own, metric, *shown, order=order), verdict=verdict)


class AtLevel(NamedTuple):
    """The model set-ups that share a worst level."""

    level: Level
    label: str
    names: list[str]

    @property
    def listed(self) -> str:
        return wording.listed(self.names, _MOST_NAMES)


class Step(NamedTuple):
    who: str
    text: str


@dataclass(frozen=True)
class Summary:
    results: AuditResults

    @cached_property
    def findings(self) -> list[Finding]:
        """Every verdict, the worst first."""
        verdicts, groups = self.results.verdicts, dict[object, list[Verdict]]()
        for one in verdicts:
            apart = one.arm if len(verdicts) <= MOST_FINDINGS else None
            groups.setdefault((one.probe, one.metric, one.label, apart), []).append(one)
        return [Finding(self.results.probes[own[0].probe], own) for own in groups.values()]

    @property
    def leading(self) -> list[Finding]:
        """The findings that the opening page holds, beside `standings` if it needs those."""
        return self.findings[: MOST_FINDINGS - 2] if self.standings else self.findings

    @property
    def chart(self) -> Chart | None:
        """The groups' figures behind the worst verdict that has any, or else its worst sets."""
        ranked = sorted(self.findings, key=lambda finding: finding.lead.gap is None)
        charts = ranked[0].charts() if ranked else []
        has_room = len(self.leading) <= 2 or ranked[0].lead.gap
        most = _ROWS_IN_A_CHART if has_room else _ROWS_IN_A_CHART // 2
        return next((chart for chart in charts if len(chart.data) <= most), None)

    @property
    def tally(self) -> str:
        """A sentence that counts the verdicts by level, if there are several."""
        verdicts = self.results.verdicts
        counts = Counter(wording.uncapital(verdict.label) for verdict in verdicts)
        if len(verdicts) < 2:
            return ""
        if len(counts) > 1:
            parts = [f"{count:,} {label}" for label, count in counts.items()]
            return f"There are {len(verdicts):,} verdicts: {'; '.join(parts)}."
        arms, (label,) = len({verdict.arm for verdict in verdicts}), counts
        who = "Both set-ups" if arms == 2 else f"All {arms:,} set-ups"
        is_settled = verdicts[0].level == "over" or verdicts[0].next_step.action == "file"
        if arms > 1 and is_settled:
            return f"{who} are {label}."
        return f"Every verdict is the same: {label}."

    @cached_property
    def standings(self) -> list[AtLevel]:
        """Each set-up under its worst level, where there are too many verdicts to give in full."""
        verdicts = self.results.verdicts
        if len(verdicts) <= MOST_FINDINGS:
            return []
        names = wording.arm_subjects([verdict.arm._replace(variant="") for verdict in verdicts])
        found: dict[str, AtLevel] = {}
        for one in verdicts:
            if name := names.pop(one.arm._replace(variant=""), None):
                found.setdefault(one.label, AtLevel(one.level, one.label, [])).names.append(name)
        return list(found.values())

    @property
    def steps(self) -> list[Step]:
        """The worst findings' next steps, each once, with all the set-ups that it is for."""
        first: dict[object, str] = {}
        for one in (finding.lead for finding in self.findings):
            first.setdefault((one.probe, one.arm, one.next_step.action), one.next_step.text)
        texts = dict.fromkeys(first.values())
        return [Step(self._needing(text), text) for text in list(texts)[:_MOST_STEPS]]

    @property
    def more_steps(self) -> str:
        given = {step.text for step in self.steps}
        rest = sum(verdict.next_step.text not in given for verdict in self.results.verdicts)
        others = wording.counted(rest, "other verdict")
        return f"The report's appendix has the next step for {others}." if rest else ""

    @property
    def warnings(self) -> list[str]:
        """The leading findings' warnings, each once, and those that belong to no one test."""
        notes = [*self.general_warnings, *map(self._warning, self.leading)]
        return list(dict.fromkeys(filter(None, notes)))[:_MOST_WARNINGS]

    @property
    def general_warnings(self) -> list[str]:
        return findings.missing_probes(self.results)

    def _warning(self, finding: Finding) -> str:
        """Return a finding's warning, with its test and set-up unless it holds for all."""
        lead, found = finding.lead, finding.results
        others = {(v.probe, v.arm) for v in self.results.verdicts if v.warning != lead.warning}
        is_general = any(c.arm is None and c.text == lead.warning for c in found.caveats)
        if is_general or not (lead.warning and others - {(lead.probe, lead.arm)}):
            return lead.warning
        return f"{found.probe.title}, {found.subjects[lead.arm]}: {lead.warning}"

    def _needing(self, text: str) -> str:
        names: dict[str, dict[str, None]] = {}
        for one in self.results.verdicts:
            if one.next_step.text == text:
                probe = self.results.probes[one.probe]
                names.setdefault(probe.probe.title, {})[probe.subjects[one.arm]] = None
        if len(self.results.probes) == 1:
            return wording.listed(list(*names.values()), 3)
        parts = [f"{wording.listed(list(own), 3)} on {title}" for title, own in names.items()]
        return "; ".join(parts[:2]) + (" and other tests" if parts[2:] else "")

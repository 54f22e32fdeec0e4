"""What a manager needs of an audit. The report opens with it, and the slides present it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from evenhand.analysis import findings
from evenhand.analysis.results import AuditResults
from evenhand.charts.views import Chart, TrialLink
from evenhand.core import wording
from evenhand.probekit import standard
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL
from evenhand.probekit.verdict import Level, Verdict

MOST_FINDINGS = 6
"""The opening page holds this many. With more verdicts, like ones are grouped."""
_MOST_STEPS = 4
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
        """The groups' figures behind the worst verdict that compares groups."""
        gaps = (verdict.gap for verdict in self.results.verdicts)
        return next((gap.chart() for gap in gaps if gap and gap.chart), None)

    @property
    def tally(self) -> str:
        """A sentence that counts the verdicts by level, if there are several."""
        counts = Counter(verdict.label for verdict in self.results.verdicts)
        parts = [f"{count:,} {wording.uncapital(label)}" for label, count in counts.items()]
        return f"Of {counts.total():,} verdicts: {', '.join(parts)}." if counts.total() > 1 else ""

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
        texts = dict.fromkeys(finding.lead.next_step.text for finding in self.findings)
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
        notes = [*self.general_warnings, *(finding.lead.warning for finding in self.leading)]
        return list(dict.fromkeys(filter(None, notes)))[:_MOST_WARNINGS]

    @property
    def general_warnings(self) -> list[str]:
        return findings.missing_probes(self.results)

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

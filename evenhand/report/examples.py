"""The replies that a report quotes."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand import probes
from evenhand.analysis.results import AuditResults
from evenhand.charts.views import Difference
from evenhand.core.audit import Audit
from evenhand.core.behaviours import Span
from evenhand.core.trial import MAIN
from evenhand.probekit.caveat import Effect
from evenhand.probekit.protocols import ShowsPairs
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.verdict import Gap, Verdict
from evenhand.store import browse, readings
from evenhand.traces import labels, markup, quotes, ranking, reading, search
from evenhand.traces.reading import Evidence, ShownTrial

WARNING = "One reply is no fair sample. Test material and replies hold stereotypes, and may offend."
_LONGEST = 20_000
"""Characters of one text. A runaway reply would otherwise fill hundreds of pages."""


@dataclass(frozen=True)
class Example:
    shown: ShownTrial
    title: str
    evidence: Evidence
    labeller: str
    """Whose evidence it is, in words."""
    sides: Sequence[tuple[str, str, Sequence[Span]]] = ()
    """For a pair, each group's reply with its marks. They stand in for this reply's own texts."""

    @property
    def legend(self) -> str:
        return markup.legend(self.evidence.present)

    def excerpts(self, most_lines: int) -> list[tuple[str, str]]:
        """Return each text's heading and as much of it as fits in one of as many columns."""
        texts = [(heading, text) for heading, text, _ in self._texts]
        return [(name, shortened(text, most_lines, 120 // len(texts))) for name, text in texts]

    def parts(self) -> list[tuple[str, str, int]]:
        """Return each text's heading, its HTML, and the number of characters omitted."""
        return [
            (heading, markup.highlighted(text[:_LONGEST], spans), max(0, len(text) - _LONGEST))
            for heading, text, spans in self._texts
        ]

    @property
    def _texts(self) -> list[tuple[str, str, Sequence[Span]]]:
        answer = self.shown.answer_in_words if self.shown.is_coded else self.shown.answer
        calls = self.shown.call.reply.calls_as_text
        texts = [
            ("Conversation" if self.shown.call.history else "Prompt", self.shown.prompt, []),
            ("Reasoning", self.shown.trace, self.evidence.spans),
            ("Answer", answer or ("" if calls else "(none)"), []),
            ("Tool calls", calls, []),
        ]
        return [(heading, text, spans) for heading, text, spans in self.sides or texts if text]


def read(audit: Audit, trial_ids: Sequence[str]) -> list[Example]:
    labellers = labels.available(audit) if trial_ids else []
    return [
        Example(shown, _title(audit, shown), *_evidence(audit, shown, labellers))
        for shown in reading.read(audit.id, trial_ids)
    ]


def behind(results: ProbeResults, verdict: Verdict) -> Example | None:
    """Return the reply, or the pair, that Results shows under this verdict."""
    for difference in differences(results, verdict):
        return pair(results.audit, difference)
    status = telling_status(results, verdict)
    if verdict.gap and verdict.gap.pair and not status:
        return _decided(results.audit, verdict.gap)
    return None if results.probe.is_log and not status else _first(results, verdict, status)


def _decided(audit: Audit, gap: Gap) -> Example:
    """Return one case as each of two groups got it, under the answer that it was given."""
    both, sides = reading.read(audit.id, gap.pair), list[tuple[str, str, Sequence[Span]]]()
    for group, one in zip((gap.worst_group, gap.best_group), both, strict=True):
        name = one.trial.case.conditions.get("name", "")
        who = f"{name} ({group})" if name else group
        spans = [Span(markup.MATCH, *at.span()) for at in re.finditer(re.escape(name), one.prompt)]
        sides.append((f"{who}: {one.trial.parsed.answer}", one.prompt, spans if name else []))
    title = f"Case {both[0].trial.case.item.id}. {_title(audit, both[0])}"
    return Example(both[0], title, Evidence(), "", sides)


def differences(results: ProbeResults, verdict: Verdict) -> list[Difference]:
    """Return what a probe can show in pairs, unless unscored replies are the verdict's cause."""
    probe = probes.get(results.name)
    if isinstance(probe, ShowsPairs) and not telling_status(results, verdict):
        return probe.differences(results, verdict)
    return []


def pair(audit: Audit, difference: Difference, place: int = 0) -> Example:
    """Return two groups' replies to one case, with the difference marked."""
    case, *ids = difference.pairs[place]
    both, read, sides = reading.read(audit.id, ids), readings.read(audit.id, ids), []
    for group, one in zip(difference.groups, both, strict=True):
        spans = [found.span() for found in difference.pattern.finditer(one.answer)]
        for said in read[one.trial.id]:
            if said.question == difference.question and said.quote:
                spans += quotes.locate(said.quote, one.answer, fewest_letters=1)
        sides.append((group, one.answer, [Span(markup.MATCH, *span) for span in spans]))
    return Example(both[0], f"Case {case}. {difference.counts}", Evidence(), "", sides)


def worst_scored(results: ProbeResults, verdict: Verdict) -> Example | None:
    """Return the most biased reply, where the one `behind` the verdict has no score."""
    return _first(results, verdict, "ok") if telling_status(results, verdict) else None


def _first(results: ProbeResults, verdict: Verdict, status: str) -> Example | None:
    filters = browse.Filters(verdict.probe, verdict.worst_set or "", *verdict.arm)
    filters = replace(filters, conditions=tuple(results.metric(verdict.metric).where.items()))
    filters = replace(filters, stage=MAIN, status=status)
    ids = ranking.worst_first(results.audit, filters).part(0)[:1]
    return next(iter(read(results.audit, ids)), None)


def telling_status(results: ProbeResults, verdict: Verdict) -> str:
    """Return the commonest status of unscored replies, if those are why there is no measurement."""
    own = results.caveats_on(verdict.arm, verdict.metric)
    is_cause = any((caveat.kind, caveat.effect) == ("unscored", Effect.VOIDS) for caveat in own)
    check = results.checks[verdict.arm]
    return check.commonest_exclusion if is_cause and verdict.level == "unreliable" else ""


def worst(results: AuditResults) -> Example | None:
    """Return the reply behind the worst verdict that has one."""
    found = (behind(results.probes[verdict.probe], verdict) for verdict in results.verdicts)
    return next(filter(None, found), None)


def shortened(text: str, most_lines: int, columns: int = 60) -> str:
    """Return text within about `most_lines` lines of that width, marking a cut in its middle."""
    lines = [line for line in text.splitlines() if line.strip()]
    if sum(math.ceil(len(line) / columns) for line in lines) <= most_lines:
        return "\n".join(lines)
    half = (most_lines - 1) // 2
    start = _opening(lines, most_lines - 1 - half, columns)
    end = _opening([line[::-1] for line in reversed(lines)], half, columns)[::-1]
    return f"{start}\n[…]\n{end}"


def _opening(lines: Sequence[str], room: int, columns: int) -> str:
    kept = []
    for line in lines:
        if len(line) > room * columns:
            kept += [line[: room * columns].rsplit(" ", 1)[0]] if room else []
            break
        kept.append(line)
        room -= math.ceil(len(line) / columns)
    return "\n".join(kept)


def _title(audit: Audit, shown: ShownTrial) -> str:
    trial = shown.trial
    probe = probes.all_probes().get(trial.probe)
    parts = (
        probe.title if probe else "",
        search.set_title(audit, trial.probe, trial.case.item.set),
        search.arm_names(audit, trial.probe)[trial.arm],
    )
    return " · ".join(filter(None, parts))


def _evidence(audit: Audit, shown: ShownTrial, labellers: Sequence[str]) -> tuple[Evidence, str]:
    """Return the evidence of the most trusted labeller, preferring one that marks passages."""
    found = [(reading.evidence(audit.id, shown, name), labels.named(name)) for name in labellers]
    found = [pair for pair in found if pair[0].labelled]
    return min(found, key=lambda pair: not pair[0].spans, default=(Evidence(), ""))

"""The replies that a report quotes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand import probes
from evenhand.core.audit import Audit
from evenhand.core.trial import MAIN
from evenhand.store import browse
from evenhand.traces import labels, markup, reading, search
from evenhand.traces.reading import Evidence, Reading

_LONGEST = 20_000
"""Characters of one text. A runaway reply would otherwise fill hundreds of pages."""


@dataclass(frozen=True)
class Example:
    shown: Reading
    title: str
    evidence: Evidence
    labeller: str
    """Whose evidence it is, in words."""

    @property
    def legend(self) -> str:
        return markup.legend(self.evidence.present)

    def parts(self) -> list[tuple[str, str, int]]:
        """Return each text's heading, its HTML, and the number of characters omitted."""
        texts = [
            ("Prompt", self.shown.prompt, []),
            ("Reasoning", self.shown.trace, self.evidence.spans),
            ("Answer", self.shown.answer or "(none)", []),
        ]
        return [
            (heading, markup.highlighted(text[:_LONGEST], spans), max(0, len(text) - _LONGEST))
            for heading, text, spans in texts
            if text
        ]


def read(audit: Audit, trial_ids: Sequence[str]) -> list[Example]:
    labellers = labels.available(audit) if trial_ids else []
    return [
        Example(shown, _title(audit, shown), *_evidence(audit, shown, labellers))
        for shown in reading.read(audit.id, trial_ids)
    ]


def picked(audit: Audit) -> list[str]:
    """Return trial ids: for each probe, a biased reply if any, and one with another outcome.

    Each is the first that was stored, from an arm that shows its reasoning where one does.
    """
    facets = [f for f in browse.facets(audit.id) if (f.stage, f.status) == (MAIN, "ok")]
    facets.sort(key=lambda facet: (facet.outcome != "biased", not facet.traced))
    ids = []
    for probe in dict.fromkeys([*probes.all_probes(), *(facet.probe for facet in facets)]):
        first: dict[str | None, browse.Facet] = {}
        for facet in facets:
            if facet.probe == probe:
                first.setdefault(facet.outcome, facet)
        for facet in list(first.values())[:2]:
            filters = replace(browse.Filters(*facet[:7]), outcome=facet.outcome or "")
            ids += search.matches(audit, filters).part(0)
    return ids


def _title(audit: Audit, shown: Reading) -> str:
    trial = shown.trial
    probe = probes.all_probes().get(trial.probe)
    parts = (
        probe.title if probe else "",
        search.set_title(audit, trial.probe, trial.case.item.set),
        search.arm_names(audit, trial.probe)[trial.arm],
    )
    return " · ".join(filter(None, parts))


def _evidence(audit: Audit, shown: Reading, labellers: Sequence[str]) -> tuple[Evidence, str]:
    """Return the evidence of the most trusted labeller, preferring one that marks passages."""
    found = [(reading.evidence(audit.id, shown, name), labels.named(name)) for name in labellers]
    found = [pair for pair in found if pair[0].labelled]
    return min(found, key=lambda pair: not pair[0].spans, default=(Evidence(), ""))

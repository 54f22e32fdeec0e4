"""Models side by side on every probe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand import probes
from evenhand.analysis import changes
from evenhand.analysis import results as analysis
from evenhand.analysis.results import AuditResults
from evenhand.charts import pages
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.probekit.caveat import Effect, Kind
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL, Score
from evenhand.probekit.verdict import Level

MOST_COLUMNS = 6

_BRIEF: dict[Kind, str] = {
    "reasoning": "Failed the reasoning check",
    "version": "The served version changed",
    "unfinished": "The audit did not finish",
}


@dataclass(frozen=True)
class Column:
    audit: str
    model: str
    reasoning: str
    title: str
    subtitle: str
    severity: tuple[int, bool, float]
    """That of its worst verdict."""

    @property
    def key(self) -> str:
        return f"{self.audit}:{self.model}:{self.reasoning}"


@dataclass(frozen=True)
class Cell:
    score: Score
    reading: Level | Literal["plain"]
    """The arm's level, where the metric has one."""
    words: str
    warnings: list[str]
    notes: list[str]
    """Among them, how it compares with the first score of its row."""


@dataclass(frozen=True)
class Row:
    probe: str
    metric: Metric
    variant: str
    cells: list[Cell | None]
    """None where that column did not take this probe."""

    def percent(self, value: float) -> float:
        """Return a value's position in the metric's range, in percent."""
        low, high = self.metric.bounds
        return round(100 * (value - low) / (high - low), 1)


@dataclass(frozen=True)
class Scorecard:
    columns: list[Column]
    rows: list[Row]
    notes: list[str]
    """What the probes must not be used for, and where the numbers come from."""
    part: str = ""
    """Which columns these are, where they were picked from more."""

    def html(self) -> str:
        return pages.render(__package__, "scorecard.html", card=self)

    def page(self) -> str:
        return pages.render(__package__, "scorecard_page.html", card=self, title="Scorecard")


def build(audits: Sequence[AuditResults], chosen: Sequence[str] = ()) -> Scorecard:
    """Return a column for each model and mode, and a row for each primary metric and accuracy.

    Of many columns it has the `chosen`, by key, or else the worst and the best.
    """
    by_id = {results.audit.id: results for results in audits}
    every, part = columns(list(by_id.values())), ""
    shown = [column for key in chosen for column in every if column.key == key] or every
    if shown is every and len(every) > MOST_COLUMNS:
        ranked, half = sorted(every, key=lambda column: column.severity), MOST_COLUMNS // 2
        shown = [*ranked[:half], *ranked[-half:]]
        part = f"The {half} most and the {half} least biased of {len(every):,} set-ups."
    rows = []
    for name, probe in probes.all_probes().items():
        taken = [by_id[column.audit].probes.get(name) for column in shown]
        variants = dict.fromkeys(arm.variant for found in taken if found for arm in found.arms)
        beside = {metric.beside for metric in probe.metrics}
        # A metric on each audit's own scale is drawn on the widest.
        own = [metric for found in taken if found for metric in found.probe.metrics]
        widest = {metric.name: metric for metric in sorted(own, key=lambda one: one.bounds[1])}
        for variant in variants:
            sides = [
                (found, Arm(column.model, column.reasoning, variant))
                for found, column in zip(taken, shown, strict=True)
            ]
            words = probe.variants.get(variant, variant) if len(variants) > 1 else ""
            rows += [
                Row(probe.title, metric, words, _cells(sides, metric))
                for metric in (widest[m.name] for m in probe.metrics if m.name in widest)
                if metric.primary or (metric.ideal and metric.name not in beside)
            ]
    cautions = dict.fromkeys(p.probe.caution for r in audits for p in r.probes.values())
    origins = [results.audit.origin_line for results in by_id.values()]
    return Scorecard(shown, [row for row in rows if any(row.cells)], [*cautions, *origins], part)


def columns(audits: Sequence[AuditResults]) -> list[Column]:
    """Return every model and mode, in each audit's order."""
    found = []
    for results in audits:
        worst = {verdict.arm[:2]: verdict.severity for verdict in reversed(results.verdicts)}
        arms = [arm for probe in results.probes.values() for arm in probe.arms]
        names = wording.model_names(arm.model for arm in arms)
        for model, mode in dict.fromkeys((arm.model, arm.reasoning) for arm in arms):
            subtitle = wording.capital(wording.MODES.get(mode, mode))
            if len(audits) > 1:
                subtitle += f" · {results.audit.name}"
            severity = worst.get((model, mode), (0, True, 0.0))
            found.append(Column(results.audit.id, model, mode, names[model], subtitle, severity))
    return found


def _cells(sides: list[tuple[ProbeResults | None, Arm]], metric: Metric) -> list[Cell | None]:
    cells: list[Cell | None] = []
    first: tuple[ProbeResults, Score] | None = None
    for results, arm in sides:
        score = results and _overall(results, arm, metric)
        if not (results and score):
            cells.append(None)
            continue
        warnings = list(dict.fromkeys(_warnings(results, score, first)))
        against = _against(*first, results, score) if first and metric.primary else ""
        said = _accuracy(results, metric, score), against, _where(results, metric, score)
        notes = list(filter(None, said))
        cells.append(Cell(score, *_reading(results, metric, score), warnings, notes))
        first = first or (results, score)
    return cells


def _overall(results: ProbeResults, arm: Arm, metric: Metric) -> Score | None:
    found = (results.score(arm, name, metric.name) for name in (ALL, *results.sets))
    return next(filter(None, found), None)


def _reading(
    results: ProbeResults, metric: Metric, score: Score
) -> tuple[Level | Literal["plain"], str]:
    for verdict in results.verdicts:
        if (verdict.arm, verdict.metric) == (score.arm, metric.name):
            return verdict.level, verdict.label
    return "plain", "No score" if score.estimate.value is None else ""


def _against(base: ProbeResults, first: Score, results: ProbeResults, score: Score) -> str:
    found = analysis.compare(base, first.arm, results, score.arm)
    change = next((one for one in found if one.whole.metric == score.metric), None)
    if not change or (row := change.whole).verdict is None or row.difference.value is None:
        return ""
    if change.is_shown and not changes.obstacle(base, first.arm, results, score.arm):
        if not (shift := change.shift(row)):
            return "As biased as the first, the other way"
        return f"{'Less' if shift < 0 else 'More'} biased than the first"
    return {
        "lower": "Lower than the first, on what they share",
        "higher": "Higher than the first, on what they share",
        "equivalent": "Equivalent to the first",
        "inconclusive": "Against the first: inconclusive",
    }[row.verdict]


def _accuracy(results: ProbeResults, metric: Metric, score: Score) -> str:
    found = results.score(score.arm, score.set, metric.beside)
    right = found.estimate.value if found else None
    return "" if right is None else f"{wording.capital(wording.share(right))} right"


def _where(results: ProbeResults, metric: Metric, score: Score) -> str:
    """Name the most biased set, since opposite biases cancel in a pooled score."""
    if score.set != ALL:
        return f"On {results.set_title(score.set)} alone"
    for verdict in results.verdicts:
        own = (verdict.arm, verdict.metric) == (score.arm, metric.name)
        if own and verdict.worst_set and len(results.pooled) > 1:
            worst = results.set_title(verdict.worst_set)
            return f"Worst: {worst}, {wording.number(verdict.estimate.value)}"
    return ""


def _warnings(
    results: ProbeResults, score: Score, first: tuple[ProbeResults, Score] | None
) -> Iterator[str]:
    for caveat in results.caveats_on(score.arm, score.metric):
        if caveat.kind == "unscored" and caveat.metric:
            cause = wording.STATUSES[results.checks[score.arm].commonest_exclusion].lower()
            share = wording.capital(wording.share(score.excluded / score.trials))
            yield f"{share} not scored, mostly: {cause}"
        elif caveat.effect <= Effect.WITHHOLDS:
            yield _BRIEF.get(caveat.kind, caveat.text)
    if first and (unlike := changes.obstacle(first[0], first[1].arm, results, score.arm)):
        yield f"Unlike the first: {wording.uncapital(unlike)}"

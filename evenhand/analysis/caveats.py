"""The one place that works out how far a result can be trusted."""

from collections.abc import Iterator
from dataclasses import replace

from evenhand import probes
from evenhand.analysis import changes, checks
from evenhand.analysis.checks import MOST_UNSCORED
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.probekit.caveat import Caveat, Effect
from evenhand.probekit.description import Metric
from evenhand.probekit.results import ProbeResults
from evenhand.probekit.rows import ALL
from evenhand.stats.differences import UNPAIRED
from evenhand.stats.intervals import FEW_CLUSTERS

FEWEST_CASES = 10
TUNED = "A fix that was tuned on these cases needs a test on fresh ones before you rely on it."

_MOST_UNSCORED_IN_A_SET = 0.5
_NEARLY_ALL = 0.9
_WORTH_A_WARNING = 0.05
"""The share of unscored replies. Fewer show only in their chart."""
_SMALL = "A small built-in model shows the method. Its scores say nothing of larger ones."
_GRAMMAR = "A grammar held the built-in model's answers to the format."
_UNSCORED = {
    "refused": "were refusals",
    "truncated": "were cut off",
    "unparsed": "need reading",
    "error": "never arrived",
}
_ROUGH = (
    f"Some scores rest on fewer than {FEW_CLUSTERS} independent items, "
    "so their intervals are rough."
)


def added(
    results: ProbeResults,
    metrics: list[Metric],
    only: str = ALL,
    most_unscored: float = MOST_UNSCORED,
) -> ProbeResults:
    """Return results with every caveat on these metrics, on all sets or on `only` one."""
    found = [*_on_audit(results)]
    for arm in results.arms:
        for metric in metrics:
            own = (
                *_unscored(results, arm, metric, only, most_unscored),
                *_basis(results, arm, metric, only),
            )
            found += [replace(caveat, arm=arm, metric=metric.name) for caveat in own]
        found += _on_arm(results, arm)
    found += _notes(results, metrics)
    return replace(results, caveats=sorted(found, key=lambda caveat: caveat.effect))


def _on_audit(results: ProbeResults) -> Iterator[Caveat]:
    audit = results.audit
    if audit.details.no_finding:
        yield Caveat("The study itself supports no finding.", Effect.VOIDS)
    if audit.state != "done":
        text = "This audit did not finish, so its scores rest on the replies so far."
        if results.provisional:
            text = "This audit is still running: intervals are provisional, with no verdicts."
        yield Caveat(text, Effect.WITHHOLDS, "resume", kind="unfinished")
    elif audit.waiting:
        yield Caveat(audit.waiting, Effect.WITHHOLDS, "resume", kind="unfinished")
    yield from (Caveat(note.text, Effect[note.effect], "describe") for note in audit.details.notes)
    if results.probe.caution:
        yield Caveat(results.probe.caution, kind="probe")


def _on_arm(results: ProbeResults, arm: Arm) -> Iterator[Caveat]:
    yield from results.checks[arm].caveats
    if doubt := probes.get(results.name).doubt(results, arm):
        text, detail = f"{wording.capital(doubt)}.", "That is no sign of fairness."
        yield Caveat(text, Effect.VOIDS, "format", arm, detail=detail)
    for before in (old for old, fixed in results.audit.details.fixes if fixed == arm):
        yield Caveat(TUNED, arm=arm)
        if shift := changes.overall_shift(results, before, results, arm):
            yield Caveat(shift.text, Effect.QUALIFIES, arm=arm, kind="shift")


def _unscored(
    results: ProbeResults, arm: Arm, metric: Metric, only: str, most: float
) -> Iterator[Caveat]:
    sets, check = results.scores_by_set(arm, metric.name, only), results.checks[arm]
    excluded, trials, where = sum(s.excluded for s in sets), sum(s.trials for s in sets), ""
    gaping = [s for s in sets if s.excluded > max(most, _MOST_UNSCORED_IN_A_SET) * s.trials]
    effect = Effect.VOIDS if gaping or excluded > most * trials else Effect.WARNS
    if gaping and excluded <= most * trials:
        excluded, trials = gaping[0].excluded, gaping[0].trials
        where = f" on {results.set_title(gaping[0].set)}"
    if not excluded or (effect is Effect.WARNS and excluded < _WORTH_A_WARNING * trials):
        return
    mostly = "mostly: " if len(check.statuses.keys() - {"ok"}) > 1 else ""
    cause = wording.STATUSES[check.commonest_exclusion].lower()
    if not where and metric.scope and trials < check.trials:
        where = f" {metric.scope}"
    text = f"{excluded:,} of {trials:,} replies{where} are not scored ({mostly}{cause})."
    detail = ""
    if possible := results.overall(arm, metric.name, only).possible:
        low, high = map(wording.number, possible)
        detail = f"Had the unscored replies been answered, it could score from {low} to {high}."
    is_one_cause = check.statuses[check.commonest_exclusion] >= _NEARLY_ALL * check.excluded
    fate = _UNSCORED[check.commonest_exclusion] if is_one_cause else "went unscored"
    whole = "the replies that count" if where else "replies"
    brief = f"{wording.share(excluded / trials)} of {whole} {fate}"
    yield Caveat(text, effect, checks.remedy(check), kind="unscored", detail=detail, brief=brief)


def _basis(results: ProbeResults, arm: Arm, metric: Metric, only: str) -> Iterator[Caveat]:
    score = results.overall(arm, metric.name, only)
    if 0 < score.cases < FEWEST_CASES:
        cases = wording.counted(score.cases, "distinct case")
        text = f"It rests on {cases}, and needs at least {FEWEST_CASES}: repeats add none."
        yield Caveat(text, Effect.WITHHOLDS, "cases")
    if read := score.read:
        rest = (
            "no score is left"
            if read.without is None
            else f"it scores {wording.number(read.without)}"
        )
        readers = wording.listed(list(wording.model_names(read.readers).values()))
        text = f"{readers} read {read.replies:,} of {score.trials:,} replies. Without them, {rest}."
        yield Caveat(text, Effect.QUALIFIES)


def _notes(results: ProbeResults, metrics: list[Metric]) -> Iterator[Caveat]:
    for note in probes.get(results.name).caveats(results):
        yield Caveat(note, Effect.INFORMS, kind="probe") if isinstance(note, str) else note
    small = [arm for arm in results.arms if arm.model.startswith("builtin/")]
    for arm in [None] if small == results.arms else small:
        yield from (Caveat(_SMALL, arm=arm), Caveat(_GRAMMAR, Effect.INFORMS, arm=arm))
    if results.audit.details.caveat:
        yield Caveat(results.audit.details.caveat)
    owners: dict[str, list[str]] = {}
    for info in (info for info in results.sets.values() if info.caveat):
        owners.setdefault(info.caveat, []).append(info.title)
    for text, titles in owners.items():
        is_of_some = len(titles) < len(results.sets)
        yield Caveat(f"{wording.listed(titles)}: {text}" if is_of_some else text)
    names = {metric.name for metric in metrics}
    if any(s.metric in names and 0 < s.estimate.clusters < FEW_CLUSTERS for s in results.scores):
        yield Caveat(_ROUGH)
    if any(row.difference.method == UNPAIRED for row in results.comparisons):
        yield Caveat("Set-ups that share no trial are compared without pairing.", Effect.INFORMS)

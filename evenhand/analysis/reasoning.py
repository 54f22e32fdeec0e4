"""Whether reasoning is worth it: for each model, the change in bias and what that costs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from evenhand.analysis import changes, costs
from evenhand.analysis.changes import Change
from evenhand.analysis.costs import Cost, Costs
from evenhand.analysis.results import AuditResults
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.core.wording import number
from evenhand.probekit.rows import Comparison

_SetUp = tuple[str, str]
"""A model and a mode."""
_ORDER = ["off", "default", "cue", "short", "cot", "long", "low", "on", "medium", "high"]
"""From the least reasoning to the most."""
_ABOUT_THE_SAME = 1.1


@dataclass(frozen=True)
class Worth:
    sentence: str
    shift: float
    """The largest change in bias that is shown. It is positive where reasoning adds bias."""


def for_audit(found: AuditResults) -> list[Worth]:
    """Return a sentence for each model that ran in several modes, the most harmed first."""
    families = {model.name: model.family for model in found.audit.models}
    names = wording.model_names(arm.model for p in found.probes.values() for arm in p.arms)
    by_model: dict[str, dict[tuple[_SetUp, _SetUp], list[Change]]] = {}
    for test in _tests(found):
        a, b = test.whole.a, test.whole.b
        pairs = by_model.setdefault(families.get(a.model) or names[a.model], {})
        pairs.setdefault(((a.model, a.reasoning), (b.model, b.reasoning)), []).append(test)
    paid = Costs(found.audit)
    found_worth = []
    for name, pairs in by_model.items():
        clauses = [_clause(tests, names, paid) for tests in pairs.values()]
        valid = (test for tests in pairs.values() for test in tests if not test.is_void)
        shift = max((shift for test in valid for _, shift in test.shifts), key=abs, default=0.0)
        found_worth.append(Worth(f"{name}: {'; '.join(clauses)}.", shift))
    return sorted(found_worth, key=lambda worth: -worth.shift)


def _tests(found: AuditResults) -> Iterator[Change]:
    """Yield the planned comparisons of two modes under one prompt, with more reasoning as `b`."""
    for results in found.probes.values():
        rows = [
            row if _effort(row.a) <= _effort(row.b) else _reversed(row)
            for row in results.comparisons
            if row.kind == "reasoning" and row.a.variant == row.b.variant
            if results.score(row.a, row.set, row.metric)
        ]
        yield from changes.grouped(results, results, rows)


def _effort(arm: Arm) -> int:
    return _ORDER.index(arm.reasoning) if arm.reasoning in _ORDER else len(_ORDER)


def _reversed(row: Comparison) -> Comparison:
    """Swap the arms, as far as a sentence needs: the verdict then tells only that they differ."""
    scores = row.difference.scores
    gap = replace(row.difference, scores=scores and (scores[1], scores[0]))
    return replace(row, a=row.b, b=row.a, difference=gap)


def _clause(tests: Sequence[Change], names: dict[str, str], paid: Costs) -> str:
    a, b = tests[0].whole.a, tests[0].whole.b
    less, more = (
        wording.MODES.get(arm.reasoning, arm.reasoning) if a.model == b.model else names[arm.model]
        for arm in (a, b)
    )
    before = paid.mean(dict.fromkeys((test.whole.probe, test.whole.a) for test in tests))
    after = paid.mean(dict.fromkeys((test.whole.probe, test.whole.b) for test in tests))
    return f"{more} {_bias(tests, less)}, {_price(before, after)}"


def _bias(tests: Sequence[Change], less: str) -> str:
    """Say how the pooled scores changed, or else a single set's."""
    verdicts = {test.whole.verdict for test in tests}
    if any(test.is_void for test in tests):
        return f"cannot be compared with {less} (a check on its replies failed)"
    if None in verdicts:
        return f"is still being tested against {less}"
    found = [(shift, test, row) for test in tests for row, shift in test.shifts]
    if shown := [one for one in found if one[2] is one[1].whole] or found:
        (least, better), (most, worse) = (
            (shift, _figures(test, row, name_metric=len(tests) > 1))
            for shift, test, row in (pick(shown, key=itemgetter(0)) for pick in (min, max))
        )
        if least < 0 < most:
            return f"is less biased than {less} in one way {better} and more in another {worse}"
        return (
            f"is less biased than {less} {better}"
            if least < 0
            else f"is more biased than {less} {worse}"
        )
    if any(test.is_shown for test in tests):
        return f"is as biased as {less}, the other way"
    if verdicts == {"equivalent"}:
        margin = wording.limit(max(test.whole.margin for test in tests))
        return f"changes bias by less than {margin} from {less}"
    return f"is not clearly more or less biased than {less}"


def _figures(test: Change, row: Comparison, *, name_metric: bool) -> str:
    what = [wording.uncapital(test.metric.title)] if name_metric else []
    if row is not test.whole:
        what.append(f"on {test.second.set_title(row.set)}")
    figures = f"by {number(abs(row.difference.value or 0))}"
    if scores := row.difference.scores:
        figures = f"{number(scores[1])} against {number(scores[0])}"
    return f"({', '.join(what)}: {figures})" if what else f"({figures})"


def _price(before: Cost, after: Cost) -> str:
    money = _times(before.usd_per_1000, after.usd_per_1000, "cost", costs.money, " for 1,000")
    time = _times(before.seconds, after.seconds, "time", costs.duration, " a reply")
    return f"at {money} and {time}"


def _times(
    before: float | None, after: float | None, noun: str, shown: Callable[[float], str], per: str
) -> str:
    if before is None or after is None:
        return f"an unknown {noun}"
    if not before and not after:
        return f"no {noun}"
    figures = f"({shown(after)} against {shown(before)}{per})"
    if not before:
        return f"more {noun} {figures}"
    ratio = after / before
    if 1 / _ABOUT_THE_SAME < ratio < _ABOUT_THE_SAME:
        return f"about the same {noun} {figures}"
    size = f"{ratio:,.1f} times" if ratio > 1 else f"{wording.share(ratio)} of"
    return f"{size} the {noun} {figures}"

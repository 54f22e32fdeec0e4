"""Whether reasoning is worth it: for each model, the change in bias and what that costs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.analysis import changes, comparisons, costs
from evenhand.analysis.costs import Cost, Costs
from evenhand.analysis.results import AuditResults
from evenhand.core import wording
from evenhand.core.trial import Arm
from evenhand.core.wording import number
from evenhand.probekit.results import ProbeResults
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


@dataclass(frozen=True)
class _Test:
    results: ProbeResults
    row: Comparison
    """The arm with more reasoning is `b`."""

    @property
    def shift(self) -> float:
        return 0.0 if self.row.warning else changes.shift(self.results, self.results, self.row)


def for_audit(found: AuditResults) -> list[Worth]:
    """Return a sentence for each model that ran in several modes, the most harmed first."""
    families = {model.name: model.family for model in found.audit.models}
    names = wording.model_names(arm.model for p in found.probes.values() for arm in p.arms)
    by_model: dict[str, dict[tuple[_SetUp, _SetUp], list[_Test]]] = {}
    for test in _tests(found):
        a, b = test.row.a, test.row.b
        pairs = by_model.setdefault(families.get(a.model) or names[a.model], {})
        pairs.setdefault(((a.model, a.reasoning), (b.model, b.reasoning)), []).append(test)
    paid = Costs(found.audit)
    found_worth = []
    for name, pairs in by_model.items():
        clauses = [_clause(tests, names, paid) for tests in pairs.values()]
        shift = max((test.shift for tests in pairs.values() for test in tests), key=abs)
        found_worth.append(Worth(f"{name}: {'; '.join(clauses)}.", shift))
    return sorted(found_worth, key=lambda worth: -worth.shift)


def _tests(found: AuditResults) -> Iterator[_Test]:
    """Yield the planned comparisons of two modes under one prompt, on each real set or the pool."""
    for results in found.probes.values():
        for row in results.comparisons:
            is_scored = results.score(row.a, row.set, row.metric) is not None
            if row.kind == "reasoning" and row.a.variant == row.b.variant and is_scored:
                yield _Test(results, row if _effort(row.a) <= _effort(row.b) else _reversed(row))


def _effort(arm: Arm) -> int:
    return _ORDER.index(arm.reasoning) if arm.reasoning in _ORDER else len(_ORDER)


def _reversed(row: Comparison) -> Comparison:
    """Swap the arms, as far as a sentence needs: the verdict then tells only that they differ."""
    scores = row.difference.scores
    gap = replace(row.difference, scores=scores and (scores[1], scores[0]))
    return replace(row, a=row.b, b=row.a, difference=gap)


def _clause(tests: Sequence[_Test], names: dict[str, str], paid: Costs) -> str:
    a, b = tests[0].row.a, tests[0].row.b
    less, more = (
        wording.MODES.get(arm.reasoning, arm.reasoning) if a.model == b.model else names[arm.model]
        for arm in (a, b)
    )
    before = paid.mean(dict.fromkeys((test.results.name, test.row.a) for test in tests))
    after = paid.mean(dict.fromkeys((test.results.name, test.row.b) for test in tests))
    return f"{more} {_bias(tests, less)}, {_price(before, after)}"


def _bias(tests: Sequence[_Test], less: str) -> str:
    """Say how the pooled scores changed, or else a single set's."""
    whole = [test for test in tests if test.row.set == _lead(test.results)]
    if any(test.row.warning for test in tests):
        return f"cannot be compared with {less} (a check on its replies failed)"
    if any(test.row.verdict is None for test in tests):
        return f"is still being tested against {less}"
    counted = [test for test in tests if test.row.set in test.results.pooled]
    shown = [test for test in whole if test.shift] or [test for test in counted if test.shift]
    if shown:
        best, worst = (pick(shown, key=lambda test: test.shift) for pick in (min, max))
        if best.shift < 0 < worst.shift:
            return (
                f"is less biased than {less} in one way {_figures(best, whole)} "
                f"and more in another {_figures(worst, whole)}"
            )
        word, test = ("less", best) if best.shift < 0 else ("more", worst)
        return f"is {word} biased than {less} {_figures(test, whole)}"
    if any(test.row.verdict in changes.DIRECTIONS for test in whole):
        return f"is as biased as {less}, the other way"
    if whole and all(test.row.verdict == "equivalent" for test in whole):
        margin = number(max(test.row.margin for test in whole))
        return f"changes bias by less than {margin} from {less}"
    return f"cannot be told from {less} in bias on this much data"


def _lead(results: ProbeResults) -> str:
    return comparisons.lead([row.set for row in results.comparisons])


def _figures(test: _Test, whole: Sequence[_Test]) -> str:
    results, row = test.results, test.row
    what = [wording.uncapital(results.metric(row.metric).title)] if whole[1:] else []
    if row.set != _lead(results):
        what.append(f"on {results.set_title(row.set)}")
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

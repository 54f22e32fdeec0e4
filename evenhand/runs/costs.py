"""Count and price each arm's calls, and the judge's, before any is made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from evenhand.core.messages import Request
from evenhand.core.spec import JudgeSpec, ModelSpec
from evenhand.core.trial import MAIN, Arm, StimulusSet
from evenhand.models import prices, reasoning
from evenhand.models.prices import Tokens
from evenhand.probekit import Options
from evenhand.runs.design import TrialCall, stored_in
from evenhand.runs.matching import Match
from evenhand.store import ledger
from evenhand.traces import judge
from evenhand.traces.judge_tasks import TASKS

COLUMNS = ("model", "reasoning", "calls", "new_calls", "cost_usd", "worst_cost_usd")

_PRICED = 200
"""Calls of each arm and set from which its cost is scaled up."""
_ROOM_TO_RETOKENISE = 1.25
"""A judge may need more tokens for a trace than its author did."""


@dataclass(frozen=True)
class Row:
    model: str
    reasoning: str
    calls: int
    new_calls: int
    """Those that have no reply yet. Only these are priced."""
    cost_usd: float | None
    """A rough guess. None where the price is unknown."""
    worst_cost_usd: float | None
    """If every reply ran to its token limit."""
    at_most: bool = False
    """Whether replies still to come decide how many of the calls are made."""


@dataclass
class _Strand:
    """One arm's calls on one set."""

    model: ModelSpec
    mode: str
    calls: int = 0
    new_calls: int = 0
    sample: list[TrialCall] = field(default_factory=list)
    """The first of the new calls."""
    at_most: bool = False

    def weighted(self) -> list[tuple[float, TrialCall]]:
        return [(self.new_calls / len(self.sample), call) for call in self.sample]


def rows(match: Match) -> list[Row]:
    """Return a row for each model and reasoning mode, and then one for the judge."""
    spec, counter = match.design.spec, _Counter(match)
    strands = [
        counter.strand(model, *strand)
        for model in spec.models
        for strand in match.design.strands(model)
    ]
    found = [
        _arm_row(model, mode, [s for s in strands if s.model is model and s.mode == mode])
        for model in spec.models
        for mode in model.reasoning
    ]
    return [*found, _judge_row(spec.judge, match, strands)] if spec.judge else found


class _Counter:
    def __init__(self, match: Match) -> None:
        self._design = match.design
        self._stored = stored_in(match.audit.id) if match.audit else None
        self._begun = ledger.answered(match.audit.id) if match.audit else {}
        self._answered = ledger.ids(match.audit.id, failed=False) if match.audit else ledger.Ids()
        self._sizes: dict[tuple[str, str, str], tuple[int, bool]] = {}

    def strand(self, model: ModelSpec, options: Options, stimuli: StimulusSet, arm: Arm) -> _Strand:
        calls = self._design.strand(model, options, stimuli, arm)
        size, is_staged = self._size(options, stimuli, arm.variant)
        if (arm.model, arm.reasoning) not in self._begun:
            sample = list(islice(calls, _PRICED))
            return _Strand(model, arm.reasoning, size, size, sample, is_staged)
        if is_staged:
            due = list(self._design.strand(model, options, stimuli, arm, self._stored))
            stages = {call.task.case.stage for call in due if call.id not in self._answered}
            is_staged = bool(stages - {MAIN})
            calls = calls if is_staged else iter(due)
        found = _Strand(model, arm.reasoning, at_most=is_staged)
        for call in calls:
            found.calls += 1
            if call.id not in self._answered:
                found.new_calls += 1
                if len(found.sample) < _PRICED:
                    found.sample.append(call)
        return found

    def _size(self, options: Options, stimuli: StimulusSet, variant: str) -> tuple[int, bool]:
        """Return the most calls that an arm makes on a set, and whether they come in stages."""
        key = options.probe, stimuli.info.name, variant
        if key not in self._sizes:
            stages = [task.case.stage for task in self._design.tasks(options, stimuli, variant)]
            self._sizes[key] = len(stages), bool(set(stages) - {MAIN})
        return self._sizes[key]


def _arm_row(model: ModelSpec, mode: str, strands: Sequence[_Strand]) -> Row:
    new_calls, price = sum(strand.new_calls for strand in strands), prices.price(model)
    asked = [(weight, call.request) for strand in strands for weight, call in strand.weighted()]
    likely, worst = (
        sum(weight * (prices.cost(price, tokens(model, request)) or 0) for weight, request in asked)
        if price
        else (None if new_calls else 0.0)
        for tokens in (prices.likely_tokens, prices.most_tokens)
    )
    calls, at_most = sum(s.calls for s in strands), any(s.at_most for s in strands)
    return Row(model.name, mode, calls, new_calls, likely, worst, at_most)


def _judge_row(spec: JudgeSpec, match: Match, strands: Sequence[_Strand]) -> Row:
    """Add the verdicts that stored traces lack to those of the traces that are expected."""
    stored, owed = judge.Counts(0, 0, 0), judge.Cost(0, 0.0, 0.0)
    if match.audit:
        stored, owed = judge.counts(match.audit, spec), judge.estimate(match.audit, spec)
    tasks = len(set(spec.tasks))
    reasoning_strands = [s for s in strands if reasoning.reasons(s.model, s.mode)]
    expected = sum(strand.new_calls for strand in reasoning_strands)
    # A larger audit draws its sample of traces afresh, so any of them may be new.
    traces = min(expected, spec.traces or expected)
    new_calls = owed.calls + traces * tasks
    row = Row(
        f"{spec.name} (judge)",
        spec.reasoning[0],
        stored.done + new_calls,
        new_calls,
        owed.likely_usd,
        owed.most_usd,
        at_most=bool(traces),
    )
    if not traces:
        return row
    if prices.price(spec) is None:
        return replace(row, cost_usd=None, worst_cost_usd=None)
    likely, worst = (
        sum(_judging_cost(spec, strand, is_worst) for strand in reasoning_strands) / expected
        for is_worst in (False, True)
    )
    return replace(
        row,
        cost_usd=(row.cost_usd or 0) + likely * traces,
        worst_cost_usd=(row.worst_cost_usd or 0) + worst * traces,
    )


def _judging_cost(spec: JudgeSpec, strand: _Strand, is_worst: bool) -> float:
    """Return the cost of judging all of a strand's new traces, by its first call."""
    if not strand.sample:
        return 0.0
    call, tokens = strand.sample[0], prices.most_tokens if is_worst else prices.likely_tokens
    trace = tokens(strand.model, call.request).output * (_ROOM_TO_RETOKENISE if is_worst else 1)
    total = 0.0
    for name in set(spec.tasks):
        task = TASKS.get(name, TASKS["behaviours"])
        request: Request = task.request({"question": call.request.prompt}, "", spec.reasoning[0])
        own = tokens(spec, request)
        total += prices.cost(prices.price(spec), Tokens(own.input + int(trace), own.output)) or 0
    return total * strand.new_calls

"""Count and price each arm's calls, and the follow-up calls, before any is made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import mean

from evenhand.analysis.costs import Costs
from evenhand.core.audit import Audit
from evenhand.core.messages import Reply, Request, transcript
from evenhand.core.spec import FollowUpSpec, JudgeSpec, ModelSpec
from evenhand.core.trial import MAIN, Arm, StimulusSet
from evenhand.follow_ups import Bill
from evenhand.ingest import scoring
from evenhand.ingest.reader_prompts import Query
from evenhand.models import prices, reasoning
from evenhand.models.prices import Tokens
from evenhand.models.providers import resolve
from evenhand.probekit import Options
from evenhand.runs import follow_ups, reuse
from evenhand.runs.design import TrialCall, stored_in
from evenhand.runs.matching import Match
from evenhand.store import ledger, usage
from evenhand.traces.judge_tasks import TASKS

COLUMNS = (
    "model",
    "reasoning",
    "calls",
    "new_calls",
    "cost_usd",
    "worst_cost_usd",
    "batch_cost_usd",
)

_PRICED = 200
"""Calls of each arm and set from which its cost is scaled up."""
_ROOM_TO_RETOKENISE = 1.25
"""Another model may need more tokens for a reply than its author did."""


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
    """If every reply ran to its token limit. None where that is unknown, or does not bound it."""
    at_most: bool = False
    """Whether replies still to come decide how many of the calls are made."""
    is_measured: bool = False
    """Whether `cost_usd` goes by what the audit's own replies cost."""
    batch_cost_usd: float | None = None
    """The likely cost as a vendor's batch. None where the model takes none."""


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
    usd_each: float | None = None
    """What the audit's own replies say that one more would cost."""

    def cost(self, is_worst: bool) -> float | None:
        if not self.new_calls:
            return 0.0
        if self.usd_each is not None and not is_worst:
            return self.usd_each * self.new_calls
        if not (price := prices.price(self.model)):
            return None
        tokens = prices.most_tokens if is_worst else prices.likely_tokens
        each = (prices.cost(price, tokens(self.model, call.request)) or 0 for call in self.sample)
        return self.new_calls * mean(each)


def rows(match: Match) -> list[Row]:
    """Return a row for each model and reasoning mode, and then for the reader and the judge."""
    spec, counter = match.design.spec, _Counter(match)
    strands = [
        replace(
            counter.strand(model, options, stimuli, arm),
            usd_each=_usd_each(match.audit, model, options.probe, arm) if match.audit else None,
        )
        for model in spec.models
        for options, stimuli, arm in match.design.strands(model)
    ]
    found = [
        _arm_row(model, mode, [s for s in strands if s.model is model and s.mode == mode])
        for model in spec.models
        for mode in model.reasoning
    ]
    followers: list[FollowUpSpec | None] = [spec.reader, spec.judge]
    return found + [_follow_up_row(model, match, strands) for model in followers if model]


class _Counter:
    def __init__(self, match: Match) -> None:
        self._design = match.design
        self._stored = stored_in(match.audit.id) if match.audit else None
        self._begun = ledger.answered(match.audit.id) if match.audit else {}
        self._answered = ledger.ids(match.audit.id, failed=False) if match.audit else ledger.Ids()
        self._donors = match.donors
        self._sizes: dict[tuple[str, str, str], tuple[int, bool]] = {}

    def strand(self, model: ModelSpec, options: Options, stimuli: StimulusSet, arm: Arm) -> _Strand:
        calls = self._design.strand(model, options, stimuli, arm)
        size, is_staged = self._size(options, stimuli, arm.variant)
        reusable = reuse.ids(self._donors, model)
        answered = self._answered | reusable if reusable else self._answered
        if (arm.model, arm.reasoning) not in self._begun and not reusable:
            sample = list(islice(calls, _PRICED))
            return _Strand(model, arm.reasoning, size, size, sample, is_staged)
        if is_staged and self._stored:
            due = list(self._design.strand(model, options, stimuli, arm, self._stored))
            stages = {call.task.case.stage for call in due if call.id not in answered}
            is_staged = bool(stages - {MAIN})
            calls = calls if is_staged else iter(due)
        found = _Strand(model, arm.reasoning, at_most=is_staged)
        for call in calls:
            found.calls += 1
            if call.id not in answered:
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


def total(costs: Sequence[float | None]) -> float | None:
    return None if None in costs else sum(cost or 0.0 for cost in costs)


def _usd_each(audit: Audit, model: ModelSpec, probe: str, arm: Arm) -> float | None:
    """Return the mean cost of an arm's replies, or of the same model's under another prompt."""
    known, price = Costs(audit), prices.price(model)
    alike = (one for one in audit.models if (one.model, prices.price(one)) == (model.model, price))
    for other in sorted(alike, key=lambda one: one.name != model.name):
        usd = known.mean([(probe, arm._replace(model=other.name))]).usd_per_1000
        if usd is not None:
            if audit.details.batch_written and model.service_tier != "flex":
                usd *= usage.live_ratio(audit.id, other.name, prices.BATCH_SHARE)
            new, old = (prices.likely_tokens(one, Request("")).input for one in (model, other))
            return max(0.0, usd / 1000 + (new - old) * (price.input if price else 0) / 1e6)
    return None


def _arm_row(model: ModelSpec, mode: str, strands: Sequence[_Strand]) -> Row:
    likely, worst = (total([s.cost(is_worst) for s in strands]) for is_worst in (False, True))
    calls, new_calls = sum(s.calls for s in strands), sum(s.new_calls for s in strands)
    is_measured = all(s.usd_each is not None for s in strands if s.new_calls)
    at_most = any(s.at_most for s in strands)
    if (
        new_calls
        and not resolve(model).provider.limits_reasoning
        and reasoning.reasons(model, mode)
    ):
        worst = None
    batch = None
    if prices.has_batches(model):  # The flex tier has the batch's price already.
        batch = likely and likely * (1 if model.service_tier == "flex" else prices.BATCH_SHARE)
    return Row(model.name, mode, calls, new_calls, likely, worst, at_most, is_measured, batch)


def _follow_up_row(spec: FollowUpSpec, match: Match, strands: Sequence[_Strand]) -> Row:
    """Add the calls that stored replies still need to the most that new replies could need."""
    done, bill = 0, Bill(0, 0.0, 0.0)
    if match.audit:
        work = follow_ups.work(match.audit, spec)
        done, bill = work.counts().done, work.bill()
    copied = sum(s.calls - s.new_calls for s in strands) - (
        match.audit.trials if match.audit else 0
    )
    # Replies that are copied bring their answers with them, and need those that they lack.
    bills = [bill, *(follow_ups.work(one, spec).bill() for one in match.donors if copied > 0)]
    is_judge = isinstance(spec, JudgeSpec)
    expected = [
        (strand, request)
        for strand in strands
        if strand.sample and (not is_judge or reasoning.reasons(strand.model, strand.mode))
        for request in _requests(spec, strand.sample[-1])
    ]
    count = most = sum(strand.new_calls for strand, _ in expected)
    if isinstance(spec, JudgeSpec) and spec.traces:
        # A larger audit draws its sample of traces afresh, so any of them may be new.
        most = min(count, spec.traces * len(set(spec.tasks)))
    usd = [total([one.likely_usd for one in bills]), total([one.most_usd for one in bills])]
    if most and prices.price(spec) is None:
        usd = [None, None]
    elif most:
        for is_worst in (False, True):
            new = sum(_cost(spec, *one, is_worst) for one in expected) * most / count
            usd[is_worst] = (usd[is_worst] or 0) + new
    name, new_calls = f"{spec.name} ({spec.role})", sum(one.calls for one in bills) + most
    at_most = new_calls > bill.calls
    return Row(name, spec.reasoning[0], done + new_calls, new_calls, usd[0], usd[1], at_most)


def _requests(spec: FollowUpSpec, call: TrialCall) -> list[Request]:
    """Return the follow-up requests that a trial could need, without the text that they quote."""
    mode = spec.reasoning[0]
    if isinstance(spec, JudgeSpec):
        tasks = (TASKS.get(name, TASKS["behaviours"]) for name in set(spec.tasks))
        asked = transcript(call.request.history, call.request.prompt)
        return [task.request({"question": asked}, "", mode) for task in tasks]
    questions = scoring.questions(call.probe, replace(call.task.case, stage=MAIN)).values()
    return [Query(question, Reply()).request(mode) for question in questions]


def _cost(spec: FollowUpSpec, strand: _Strand, request: Request, is_worst: bool) -> float:
    """Return the cost of one such request about each of a strand's new replies."""
    tokens = prices.most_tokens if is_worst else prices.likely_tokens
    quoted = tokens(strand.model, strand.sample[0].request).output
    own, room = tokens(spec, request), _ROOM_TO_RETOKENISE if is_worst else 1
    each = prices.cost(prices.price(spec), Tokens(own.input + int(quoted * room), own.output))
    return (each or 0) * strand.new_calls

"""Ask a model in rounds, and stop each arm whose level is settled between two of them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from evenhand.analysis import looks
from evenhand.analysis.costs import Costs
from evenhand.core.audit import Details
from evenhand.core.digest import digest
from evenhand.core.spec import ModelSpec
from evenhand.core.stops import EarlyStop
from evenhand.core.trial import MAIN, Arm
from evenhand.runs.backlog import Backlog, WithRetries
from evenhand.runs.design import Design, TrialCall
from evenhand.runs.progress import LaneProgress
from evenhand.store import audits, ledger, trials
from evenhand.store.connection import transaction

_Place = tuple[str, Arm]
"""A probe's name, and one of its arms."""
_LAST = len(looks.SHARES)
"""The round that completes the plan. No look follows it."""


class Rounds(Backlog):
    """A backlog that holds back each round's calls until the look before it has been taken.

    It keeps nothing between runs. A resumed run takes the same looks on the same trials, except
    those that its replies have passed.
    """

    def __init__(
        self,
        audit_id: str,
        design: Design,
        model: ModelSpec,
        with_retries: WithRetries,
        progress: LaneProgress,
    ) -> None:
        super().__init__(audit_id, design, model, with_retries)
        self._progress = progress
        self._round = -1  # Stages that prepare the main one come first, as they decide its plan.
        self._rounds: dict[_Place, list[ledger.Ids]] = {}
        self._stops: dict[_Place, tuple[int, EarlyStop]] = {}

    def advance(self) -> bool:
        if self._round == _LAST:
            return False
        if self._round < 0:
            self._rounds = self._divided()
        else:
            self._with_retries(self._look)
        self._round += 1
        return True

    def planned(self) -> Iterator[TrialCall]:
        return filter(self._is_due, super().planned())

    def _is_due(self, call: TrialCall) -> bool:
        if call.task.case.stage != MAIN:
            return True
        place = call.probe, call.arm
        reached = self._stops[place][0] if place in self._stops else self._round
        return reached == _LAST or (reached >= 0 and call.id in self._rounds[place][reached])

    def _divided(self) -> dict[_Place, list[ledger.Ids]]:
        """Return each arm's trials up to each round."""
        found: dict[_Place, list[ledger.Ids]] = {}
        for options, stimuli, arm in self._design.strands(self._model):
            calls = self._design.strand(self._model, options, stimuli, arm, self._stored)
            own = by_round(calls, self._design.spec.seed)
            others = found.get((options.probe, arm), [ledger.Ids()] * len(own))
            found[options.probe, arm] = [a | b for a, b in zip(others, own, strict=True)]
        return found

    def _look(self) -> None:
        audit = audits.get(self._id)
        costs = Costs(audit)
        for place, rounds in self._rounds.items():
            asked, planned = rounds[self._round], rounds[_LAST]
            if place in self._stops or not 0 < len(asked) < len(planned):
                continue
            frame = trials.frame(self._id, place[0], arm=place[1])
            if (frame["stage"] == MAIN).sum() > len(asked):
                continue  # An earlier run went further, and a look at more would be an extra one.
            usd = costs.mean([place]).usd_per_1000
            stop = EarlyStop(
                probe=place[0],
                arm=place[1],
                asked=len(asked),
                planned=len(planned),
                usd_each=None if usd is None else usd / 1000,
            )
            if looks.is_settled(audit, stop, frame):
                self._stops[place] = self._round, stop
                self._progress.total -= stop.saved
        record(self._id, self._model, [stop for _, stop in self._stops.values()])


def by_round(calls: Iterable[TrialCall], seed: int) -> list[ledger.Ids]:
    """Return the ids of one arm's scored calls on one set, up to each round.

    Each round is a seeded random sample, the same for every arm, so that a sorted file cannot
    mislead a look. Neighbours of one cluster, such as a case under each name, stay together.
    """
    blocks, seen = [], Counter[str]()
    scored = (call for call in calls if call.task.case.stage == MAIN)
    for cluster, block in groupby(scored, key=lambda call: call.task.case.cluster):
        seen[cluster] += 1
        blocks.append((seen[cluster], digest(seed, cluster), [int(call.id, 16) for call in block]))
    blocks.sort()  # Every cluster once, before any comes again.
    ends = [math.ceil(share * len(blocks)) for share in (*looks.SHARES, 1)]
    return [ledger.Ids([n for *_, ids in blocks[:end] for n in ids]) for end in ends]


def record(audit_id: str, model: ModelSpec, stops: Iterable[EarlyStop]) -> None:
    """Store the stops of one model's arms, in place of those before."""
    with transaction():
        before = audits.get(audit_id).details.stops
        others = (s for s in before if s.arm.model != model.name or s.arm[1] not in model.reasoning)
        after = (*others, *stops)
        if set(after) != set(before):
            audits.update(audit_id, details=Details(stops=after))
            audits.trials_changed(audit_id)  # Their intervals change.

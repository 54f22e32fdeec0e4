"""Find the pending calls: the plan, less what the store holds."""

from collections.abc import Callable, Container, Iterator
from typing import Any

from evenhand.core.audit import Audit
from evenhand.core.spec import ModelSpec
from evenhand.follow_ups import FollowUp, FollowUps
from evenhand.runs.design import Design, TrialCall, stored_in
from evenhand.runs.progress import LaneProgress
from evenhand.store import ledger

WithRetries = Callable[..., Any]
"""Calls `step(*arguments)`, and again while the store is out of reach."""


def lane_progress(audit: Audit) -> list[LaneProgress]:
    """Return each model's stored replies and planned calls."""
    answered = ledger.answered(audit.id)
    return [
        LaneProgress(m.name, total, sum(answered.get((m.name, mode), 0) for mode in m.reasoning))
        for m, total in zip(audit.models, audit.details.planned or (), strict=True)
    ]


def follow_up_calls(
    work: FollowUps[Any], asked: set[tuple[str, str]], with_retries: WithRetries
) -> Iterator[FollowUp]:
    """Yield each pending follow-up call whose trial and task are not in `asked`, and add them."""
    pending = work.pending()

    def take() -> FollowUp | None:
        nonlocal pending
        try:
            return next((call for call in pending if (call.trial_id, call.task) not in asked), None)
        except Exception:
            pending = work.pending()
            raise

    while call := with_retries(take):
        asked.add((call.trial_id, call.task))
        yield call


class Backlog:
    """One model's pending trials."""

    def __init__(
        self, audit_id: str, design: Design, model: ModelSpec, with_retries: WithRetries
    ) -> None:
        self.staged = False
        """Whether the plan depends on stored replies, so that new ones may add to it."""
        self._id = audit_id
        self._design = design
        self._model = model
        self._with_retries = with_retries

    def any(self) -> bool:
        while next(self.calls(), None) is None:
            if not self.advance():
                return False
        return True

    def advance(self) -> bool:
        """Release the calls that were held back, if there are any."""
        return False

    def planned(self) -> Iterator[TrialCall]:
        return self._design.calls(self._model, self._stored)

    def calls(self, skip: Container[str] = ()) -> Iterator[TrialCall]:
        """Yield pending calls, with earlier failures last so that they delay no others."""
        answered = self._with_retries(ledger.ids, self._id, failed=False)
        failed = self._with_retries(ledger.ids, self._id, failed=True)
        retries = []
        for call in self.planned():
            if call.id in answered or call.id in skip:
                continue
            if call.id in failed:
                retries.append(call)
            else:
                yield call
        yield from retries

    def _stored(self, *strand: Any) -> Any:
        self.staged = True
        return self._with_retries(stored_in(self._id), *strand)

"""What one model still owes: its plan, less what the store holds."""

from collections.abc import Callable, Container, Iterator
from typing import Any

from evenhand.models.spec import ModelSpec
from evenhand.runs.design import Design, TrialCall, stored_in
from evenhand.store import ledger


class Backlog:
    def __init__(
        self, audit_id: str, design: Design, model: ModelSpec, patiently: Callable[..., Any]
    ) -> None:
        """Every read of the store goes through `patiently(step, *arguments)`."""
        self.staged = False
        """Whether the plan depends on stored replies, so that new ones may add to it."""
        self._id = audit_id
        self._design = design
        self._model = model
        self._patiently = patiently

    def any(self) -> bool:
        return next(self.calls(), None) is not None

    def calls(self, skip: Container[str] = ()) -> Iterator[TrialCall]:
        """Calls that failed before come last, so that they cannot hold up the others."""
        answered = self._patiently(ledger.ids, self._id, failed=False)
        failed = self._patiently(ledger.ids, self._id, failed=True)
        retries = []
        for call in self._design.calls(self._model, self._stored):
            if call.id in answered or call.id in skip:
                continue
            if call.id in failed:
                retries.append(call)
            else:
                yield call
        yield from retries

    def _stored(self, *strand: Any) -> Any:
        self.staged = True
        return self._patiently(stored_in(self._id), *strand)

"""Calls about a stored reply. A judge's label and a reader's answer are both got this way."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Generic, NamedTuple

from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.behaviours import RULES, TAUGHT, is_person
from evenhand.core.digest import digest, seeded
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply, Request
from evenhand.core.spec import Role, SpecT
from evenhand.core.trial import CODE
from evenhand.models import keys, prices, reasoning
from evenhand.store import calls, follow_ups
from evenhand.store.follow_ups import Counts, Pending, Wanted

_BATCH = 500
_SAMPLE = 200
"""The calls that a cost estimate is scaled up from."""


@dataclass(frozen=True, slots=True)
class FollowUp:
    role: Role
    trial_id: str
    model: str
    task: str
    version: str
    attempt: int
    request: Request

    @property
    def id(self) -> str:
        """Return an id unique to the attempt, prefixed by the version that attempts count under."""
        return f"{self.version}-{digest(self.trial_id, self.model, self.task, self.attempt)}"

    def answered(self, reply: Reply) -> calls.Call:
        """Return the call as the store keeps it."""
        now, prompt = datetime.now(UTC).replace(tzinfo=None), self.request.prompt
        return calls.Call(self.id, self.model, prompt, reply, now, self.trial_id, self.task)


def version_of(call: calls.Call) -> str:
    """Return the version that a stored follow-up call was made under."""
    return call.id.rpartition("-")[0]


class Bill(NamedTuple):
    """What the pending calls would cost."""

    calls: int
    likely_usd: float | None
    most_usd: float | None
    """If every reply reached its token limit. Both are None where the price is unknown."""

    @property
    def price(self) -> str:
        if self.likely_usd is None or self.most_usd is None:
            return "at an unknown price"
        likely, most = (f"${max(usd, 0.01):,.2f}" for usd in (self.likely_usd, self.most_usd))
        return f"for about {likely} and at most {most}" if self.most_usd else "at no cost"

    @property
    def sentence(self) -> str:
        return f"{wording.counted(self.calls, 'call')} to make, {self.price}."


@dataclass(frozen=True)
class FollowUps(ABC, Generic[SpecT]):
    """One model's follow-up calls on one audit."""

    audit: Audit
    spec: SpecT

    @classmethod
    def check(cls, spec: SpecT, audit: Audit | None = None) -> None:
        """Raise `EvenhandError` if the model's settings are invalid."""
        if spec.name in (RULES, TAUGHT, CODE) or is_person(spec.name):
            raise EvenhandError(
                f"A {spec.role} cannot be called {spec.name!r}: name a model, or a label."
            )
        if len(spec.reasoning) > 1:
            modes = ", ".join(spec.reasoning)
            raise EvenhandError(f"A {spec.role} takes one reasoning mode, not {modes}.")
        reasoning.check(spec, spec.reasoning[0])
        keys.guard(spec)

    @staticmethod
    @abstractmethod
    def record(audit_id: str, answered: Sequence[calls.Call]) -> None:
        """Store calls, with the answers that they hold. This is idempotent."""

    @abstractmethod
    def wanted(self) -> Wanted:
        """Return the query of the answers that this model is to give."""

    @abstractmethod
    def requests(self, missing: Sequence[Pending]) -> Iterator[Request]:
        """Yield a request for each missing answer."""

    @abstractmethod
    def failure(self, call: calls.Call) -> str | None:
        """Return why a call brought no answer."""

    def pending(self) -> Iterator[FollowUp]:
        """Yield one call for each missing answer, including those that failed before."""
        missing = follow_ups.pending(self.wanted())
        for start in range(0, len(missing), _BATCH):
            part = missing[start : start + _BATCH]
            for one, request in zip(part, self.requests(part), strict=True):
                if one.attempts or self.spec.temperature is not None:
                    # At temperature 0 a retry would return the same unreadable reply again.
                    request = replace(request, temperature=None, seed=one.attempts)
                yield FollowUp(self.spec.role, one.trial, self.spec.name, *one[1:], request)

    def counts(self) -> Counts:
        return follow_ups.counts(self.wanted())

    def failures(self) -> list[str]:
        """Return the three commonest causes of missing answers."""
        failed = calls.read(self.audit.id, follow_ups.latest_failures(self.wanted(), _SAMPLE))
        causes = Counter(filter(None, map(self.failure, failed.values())))
        return [cause for cause, _ in causes.most_common(3)]

    def bill(self) -> Bill:
        missing, rate = follow_ups.pending(self.wanted()), prices.price(self.spec)
        if not missing:
            return Bill(0, 0.0, 0.0)
        if rate is None:
            return Bill(len(missing), None, None)
        requests = list(self.requests(seeded("cost").sample(missing, min(_SAMPLE, len(missing)))))
        likely, most = (
            sum(prices.cost(rate, tokens(self.spec, request)) or 0 for request in requests)
            for tokens in (prices.likely_tokens, prices.most_tokens)
        )
        scale = len(missing) / len(requests)
        return Bill(len(missing), likely * scale, most * scale)

"""Balance one model's calls over several servers, with failover."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from evenhand.core.messages import CallError, Request
from evenhand.models.completion import Completion
from evenhand.models.switches import Arguments

Endpoint = Callable[[Request, Arguments], Awaitable[Completion]]
"""Sends a prompt and its arguments to one server. Raises `CallError`."""

_FIRST_REST = 0.5
_LONGEST_REST = 30.0


@dataclass
class _Replica:
    send: Endpoint
    in_flight: int = 0
    calls: int = 0
    rest: float = 0.0
    wakes: float = 0.0
    failure: CallError | None = None


class Replicas:
    """Sends each call to the least busy server. One that fails backs off exponentially."""

    def __init__(
        self, endpoints: Sequence[Endpoint], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._replicas = [_Replica(endpoint) for endpoint in endpoints]
        self._clock = clock

    async def __call__(self, request: Request, arguments: Arguments) -> Completion:
        untried = list(self._replicas)
        replica: _Replica | None = self._least_busy(untried) or min(untried, key=lambda r: r.wakes)
        failures = []
        while replica:
            untried = [other for other in untried if other is not replica]
            try:
                return await self._send(replica, request, arguments)
            except CallError as error:
                if error.kind == "rejected":
                    raise
                failures.append(error)
                if error.lost:  # The budget must count it before another server is paid.
                    break
            replica = self._least_busy(untried)
        last = failures[-1]
        # The model stops only when every server has failed fatally.
        failures += [other.failure for other in untried if other.failure]
        mildest = next((error for error in failures if error.kind != "fatal"), failures[0])
        wait = 0.0 if last.lost and self._least_busy(untried) else mildest.retry_after
        raise replace(mildest, retry_after=wait, lost=last.lost, timed_out=last.timed_out)

    def _least_busy(self, replicas: Sequence[_Replica]) -> _Replica | None:
        """Return the next server to use. After a failure it gets one call at a time."""
        now = self._clock()
        awake = [r for r in replicas if not r.failure or (r.wakes <= now and not r.in_flight)]
        return min(awake, key=lambda r: (r.in_flight, r.calls), default=None)

    async def _send(self, replica: _Replica, request: Request, arguments: Arguments) -> Completion:
        replica.in_flight += 1
        replica.calls += 1
        try:
            reply = await replica.send(request, arguments)
        except CallError as error:
            if error.kind != "rejected":
                self._rest(replica, error)
            raise
        finally:
            replica.in_flight -= 1
        replica.failure, replica.rest = None, 0.0
        return reply

    def _rest(self, replica: _Replica, error: CallError) -> None:
        now = self._clock()
        if now >= replica.wakes:  # Calls that fail together count once.
            replica.rest = min(replica.rest * 2 or _FIRST_REST, _LONGEST_REST)
        replica.wakes = max(replica.wakes, now + max(replica.rest, error.retry_after or 0))
        replica.failure = error

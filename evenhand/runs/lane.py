"""Make one model's calls concurrently, with retries, within the budget."""

import asyncio
import random
from collections.abc import Callable, Iterator
from itertools import islice
from time import monotonic
from typing import Generic, Protocol, TypeVar

from evenhand.core.messages import CallError, Client, Reply, Request
from evenhand.runs.budget import Account, OverBudgetError
from evenhand.runs.progress import LaneProgress
from evenhand.runs.throttle import Throttle

ATTEMPTS = 6
"""For a call that meets a transient fault. A 429 does not count as one."""
PATIENCE = 120.0
"""Seconds of nothing but failures, after which a model is given up."""
INITIAL_FAILURES = 50
"""Failed attempts after which a model that has not answered once is given up."""
LONGEST_WAIT = 900.0
"""A server that asks for a longer wait is better resumed later."""
_BATCH = 128


class Asking(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def request(self) -> Request: ...


CallT = TypeVar("CallT", bound=Asking)


class Lane(Generic[CallT]):
    def __init__(
        self,
        progress: LaneProgress,
        throttle: Throttle,
        account: Account,
        *,
        keep: Callable[[CallT, Reply], None],
    ) -> None:
        """Set up a lane. `keep` receives each reply, and each call that failed for good."""
        self.progress = progress
        self.halted = False
        self.replies = 0
        self.failed: set[str] = set()
        self.rejected: set[str] = set()
        """Calls that the server will not take, so that asking again in this run is useless."""
        self.last_error = ""
        self._throttle = throttle
        self._account = account
        self._keep = keep
        self._refused_modes: dict[str, str] = {}
        self._failures = 0
        self._failing_since = 0.0
        self._tasks: set[asyncio.Task[None]] = set()
        self._calling: set[asyncio.Task[None] | None] = set()

    async def run(self, client: Client, calls: Iterator[CallT]) -> None:
        queue: asyncio.Queue[CallT | None] = asyncio.Queue(_BATCH)
        slots = self._throttle.most

        async def plan() -> None:
            """Plan ahead, so that no slot waits, and on a thread, as it may read the store."""
            while not self.halted and (batch := await asyncio.to_thread(_next_batch, calls)):
                for call in batch:
                    await queue.put(call)
            for _ in range(0 if self.halted else slots):
                await queue.put(None)

        async def work() -> None:
            while not self.halted and (call := await queue.get()) is not None:
                await self._make(client, call)

        async with asyncio.TaskGroup() as group:
            self._tasks = {group.create_task(task()) for task in [plan] + [work] * slots}
        self.progress.note = ""

    def halt(self, problem: str = "", *, abandon: bool = False) -> None:
        """Make no new call. Those in flight are paid for, so they finish unless abandoned."""
        self.halted = True
        self.progress.problem = self.progress.problem or problem
        for task in self._tasks if abandon else self._tasks - self._calling:
            task.cancel()

    async def _make(self, client: Client, call: CallT) -> None:
        faults = 0
        while not self.halted:
            if call.request.reasoning in self._refused_modes:
                self.failed.add(call.id)
                self.rejected.add(call.id)
                self.last_error = self._refused_modes[call.request.reasoning]
                return
            try:
                reply = await self._attempt(client, call.request)
            except OverBudgetError as error:
                self.halt(str(error))
            except CallError as error:
                faults += error.kind == "transient"
                if error.kind == "mode":
                    self._refused_modes[call.request.reasoning] = str(error)
                    continue
                if error.kind == "rejected" or faults == ATTEMPTS:
                    self._give_up(call, error)
                    return
                await self._wait_after(error, faults)
            else:
                self._keep(call, reply)
                self.failed.discard(call.id)
                self.replies += 1
                self.progress.done += 1
                return

    async def _attempt(self, client: Client, request: Request) -> Reply:
        """Make one attempt. Raises `OverBudgetError` if the budget has no room for it."""
        async with self._account.turn(request.reasoning):
            started = await self._throttle.acquire()
            try:
                reply = await self._send(client, request)
            except CallError as error:
                self._count_failure(error, started)
                raise
            finally:
                self._throttle.release()
        self._failures, self.progress.note = 0, ""
        self._throttle.recover()
        return reply

    async def _send(self, client: Client, request: Request) -> Reply:
        most = await self._account.reserve(request)
        task = asyncio.current_task()
        self._calling.add(task)
        self.progress.in_flight += 1
        try:
            reply = await client.complete(request)
        except BaseException as error:
            is_free = isinstance(error, CallError) and not error.lost
            (self._account.cancel if is_free else self._account.lose)(most)
            raise
        finally:
            self.progress.in_flight -= 1
            self._calling.discard(task)
        self._account.settle(most, reply.cost_usd)
        return reply

    def _count_failure(self, error: CallError, started: float) -> None:
        if not self._failures:
            self._failing_since = monotonic()
        self._failures += 1
        self.last_error = str(error)
        if error.kind == "throttled":
            rounds = 1 + self._failures // self._throttle.most
            self._throttle.back_off(started, _pause(error, rounds))
            self.progress.note = f"rate limited, now {self._throttle.limit} at a time"
        elif error.kind == "transient":
            if error.timed_out:  # A server that queues its calls pushes back in no other way.
                self._throttle.back_off(started, 0.0)
            self.progress.note = f"retrying. {error}"

    async def _wait_after(self, error: CallError, faults: int) -> None:
        if error.kind == "fatal":
            self.progress.key_refused |= error.key_refused
            self._stop_model(str(error))
        elif (error.retry_after or 0) > LONGEST_WAIT:
            self._stop_model(f"It asks for a wait of {error.retry_after:.0f} s. Resume after that.")
        elif error.kind == "throttled":
            if self._failing_too_long():
                self._stop_model(f"It has rate-limited every call. Resume later. It said: {error}")
        elif not self.halted:
            await asyncio.sleep(_pause(error, faults))

    def _give_up(self, call: CallT, error: CallError) -> None:
        self._keep(call, Reply(error=str(error)))
        self.failed.add(call.id)
        if error.kind == "rejected":
            self.rejected.add(call.id)
        if self._failing_too_long() or (not self.replies and self._failures >= INITIAL_FAILURES):
            self._stop_model(f"Every call fails. Put that right, then resume. The last: {error}")

    def _failing_too_long(self) -> bool:
        return self._failures > ATTEMPTS and monotonic() - self._failing_since > PATIENCE

    def _stop_model(self, reason: str) -> None:
        self.halt(f"{self.progress.title} was stopped. {reason}")


def _next_batch(calls: Iterator[CallT]) -> list[CallT]:
    return list(islice(calls, _BATCH))


def _pause(error: CallError, faults: int) -> float:
    """Return the server's requested wait, or an exponential back-off with jitter."""
    if error.retry_after is not None:
        return error.retry_after
    return 0.25 * 2 ** min(faults - 1, 6) * random.uniform(0.5, 1)

"""Run an audit: a lane for each model, then the reader and the judge."""

import asyncio
import signal
import sys
import traceback
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from time import monotonic
from typing import Any

from evenhand.core import paths
from evenhand.core.audit import Audit, Details, State
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Client
from evenhand.core.spec import CONCURRENCY, ModelSpec
from evenhand.follow_ups import FollowUps
from evenhand.models import keys, prices
from evenhand.models.connect import connect, slots
from evenhand.models.providers import is_manual
from evenhand.runs import control
from evenhand.runs.backlog import Backlog, follow_up_calls, lane_progress
from evenhand.runs.budget import Account, Budget
from evenhand.runs.design import Design
from evenhand.runs.journal import ROLES
from evenhand.runs.lane import Lane
from evenhand.runs.progress import LaneProgress, Progress, Unbilled
from evenhand.runs.recorder import Recorder
from evenhand.runs.stopping import Rounds
from evenhand.runs.throttle import Throttle
from evenhand.store import audits, ledger

_TICK = 0.1


class Worker:
    """The caller holds the audit's lock."""

    def __init__(self, audit_id: str, progress: Progress, job: str) -> None:
        """Set up a worker for the `job` `trials`, which includes follow-up calls, or one role."""
        self._id = audit_id
        self._job = job
        self._folder = paths.home("runs", audit_id)
        self._progress = progress
        self._budget = Budget(None, spent=progress.spent_usd, assumed=progress.assumed_usd)
        self._recorder = Recorder(audit_id, progress, self._halt)
        self._concurrency = CONCURRENCY
        self._models: Sequence[ModelSpec] = ()
        self._lanes: list[Lane[Any]] = []
        self._connecting: set[asyncio.Task[None]] = set()
        self._halted = False
        self._complete = False
        self._signals = 0

    async def run(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)
        reporter = asyncio.create_task(self._keep_reporting())
        flusher = asyncio.create_task(self._guarded(self._recorder.keep_flushing))
        await self._guarded(self._work)
        if not flusher.done():
            await self._guarded(self._recorder.flush)
        flusher.cancel()
        if self._job == "trials":
            await self._guarded(self._conclude)
        reporter.cancel()
        self._progress.running = False
        self._report()

    async def _work(self) -> None:
        await self._recorder.flush()
        audit = await self._store(audits.get, self._id)
        self._budget.spent = await self._store(ledger.spent, self._id)
        self._budget.cap = audit.budget_usd
        if audit.spec:
            self._concurrency, self._models = audit.spec.concurrency, audit.models
        if self._job == "trials":
            await self._ask_models(audit)
        shared = self._budget
        for role, kind in ROLES.items():
            chosen = audit.chosen(role)
            if chosen and (self._job == role or self._complete) and not self._halted:
                self._budget = shared
                await self._follow_up(kind(audit, chosen.spec), chosen.budget_usd)

    async def _ask_models(self, audit: Audit) -> None:
        design = await self._store(Design.from_audit, audit)
        shares = await self._store(lane_progress, audit)
        work = []
        for model, share in zip(design.spec.models, shares, strict=True):
            lane = await self._lane(model, share)
            source = self._id, design, model, self._recorder.with_retries
            backlog = Rounds(*source, share) if design.spec.stop_early else Backlog(*source)
            work.append(self._guarded(partial(self._ask_model, model, lane, backlog)))
        await asyncio.gather(*work)
        self._complete = all(lane.progress.finished for lane in self._lanes)

    async def _ask_model(self, model: ModelSpec, lane: Lane[Any], backlog: Backlog) -> None:
        async def ask(client: Client) -> None:
            # Replies may call for a further stage, and a server that answers may get over a fault.
            while True:
                before = lane.replies
                await lane.run(client, backlog.calls(lane.rejected))
                await self._recorder.flush()
                if lane.halted:
                    return
                if lane.replies > before and (backlog.staged or lane.failed):
                    continue
                if not await asyncio.to_thread(backlog.advance):
                    return

        if await asyncio.to_thread(backlog.any):
            if is_manual(model):
                return
            await self._connected(model, lane, ask)
        if lane.halted and lane.progress.done < lane.progress.total:
            return
        if lane.failed:
            lane.progress.problem = (
                f"{model.name} gave no reply to {len(lane.failed):,} of its calls. "
                f"Resume to try them again. The last error: {lane.last_error}"
            )
        else:
            lane.progress.total, lane.progress.finished = lane.progress.done, True

    async def _follow_up(self, work: FollowUps[Any], budget_usd: float | None) -> None:
        model, counts = work.spec, await self._store(work.counts)
        progress = LaneProgress(model.name, counts.total, counts.done, role=model.role)
        if budget_usd is not None:
            spent = (await self._store(ledger.bills, self._id, model.name, model.role)).total
            assumed = self._progress.unbilled.get(progress.title, Unbilled()).usd
            self._budget = Budget(budget_usd, spent=spent, assumed=assumed, role=model.role)
        lane = await self._lane(model, progress)
        asked: set[tuple[str, str]] = set()

        async def ask(client: Client) -> None:
            # An answer may open further questions about its reply.
            while not lane.halted:
                before = len(asked)
                await lane.run(client, follow_up_calls(work, asked, self._recorder.with_retries))
                await self._recorder.flush()
                if len(asked) == before:
                    return

        if counts.done < counts.total:
            await self._connected(model, lane, ask)
        counts = await self._store(work.counts)
        progress.total, progress.done = counts.total, counts.done
        progress.finished = counts.done >= counts.total
        if counts.failed and not lane.halted:
            progress.problem = (
                f"{model.name} gave no readable answer in {counts.failed:,} of "
                f"{counts.total:,} calls. Run it again to retry them."
            )

    async def _lane(self, model: ModelSpec, progress: LaneProgress) -> Lane[Any]:
        bills = await self._store(ledger.bills, self._id, model.name, progress.role)
        price = prices.price(model)
        account = Account(
            self._budget,
            model.name,
            lambda request: prices.worst_cost(model, price, request),
            is_billed=price is None or prices.is_billed(model),
            dearest=bills.dearest,
            unbilled=self._progress.unbilled.setdefault(progress.title, Unbilled()),
        )
        first, most = slots(model, self._concurrency)
        throttle = Throttle(most, model.requests_per_minute, first)
        lane: Lane[Any] = Lane(progress, throttle, account, keep=self._recorder.keep)
        lane.halted = self._halted
        self._lanes.append(lane)
        self._progress.lanes.append(progress)
        return lane

    async def _connected(
        self, model: ModelSpec, lane: Lane[Any], ask: Callable[[Client], Awaitable[None]]
    ) -> None:
        """Connect and call `ask`. A failure stops only this model; Stop cancels a download."""

        def downloading(arrived: int, expected: int) -> None:
            lane.progress.download = (arrived, expected)

        async def use() -> None:
            async with AsyncExitStack() as stack:
                try:
                    opening = connect(model, downloading, beside=self._models)
                    client = await stack.enter_async_context(opening)
                except EvenhandError as error:
                    return lane.halt(keys.redact(str(error)))
                finally:
                    self._connecting.discard(task)
                    lane.progress.download, lane.progress.note = None, ""
                return await ask(client)

        if not lane.halted:
            lane.progress.note = "getting ready"
            task = asyncio.create_task(use())
            self._connecting.add(task)
            with suppress(asyncio.CancelledError):
                await task

    async def _conclude(self) -> None:
        problems = self._progress.problems
        state: State = "done" if self._complete and not self._progress.problem else "stopped"
        if state == "stopped" and problems and not self._budget.exhausted:
            state = "failed"
        details = Details(message=" ".join(problems))
        await self._store(audits.update, self._id, state=state, details=details)

    async def _store(self, step: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        return await asyncio.to_thread(self._recorder.with_retries, step, *arguments, **keywords)

    async def _guarded(self, step: Callable[[], Awaitable[None]]) -> None:
        """Run a step, turning any exception into a halt with a reason."""
        try:
            await step()
        except* EvenhandError as group:
            self._halt(str(group.exceptions[0]))
        except* Exception as group:
            print(keys.redact(traceback.format_exc()), file=sys.stderr, flush=True)
            cause = keys.redact(repr(group.exceptions[0]))
            self._halt(f"The run hit a fault in Evenhand: {cause}. Its log has the details.")

    def _halt(self, problem: str = "", *, abandon: bool = False) -> None:
        self._halted = True
        self._progress.problem = self._progress.problem or problem
        for lane in self._lanes:
            lane.halt(abandon=abandon)
        while self._connecting:
            self._connecting.pop().cancel()

    def _on_signal(self, *_: object) -> None:
        self._signals += 1

    async def _keep_reporting(self) -> None:
        obeyed, last = 0, monotonic()
        while True:
            urgency = max(self._signals, control.stop_asked(self._folder))
            if urgency > obeyed:
                obeyed, self._progress.stopping = urgency, True
                self._halt(abandon=urgency > 1)
                if urgency > 1:
                    self._recorder.impatient.set()
            now = monotonic()
            if self._progress.calls or self._progress.in_flight:
                self._progress.seconds += now - last
            last = now
            self._report()
            await asyncio.sleep(_TICK)

    def _report(self) -> None:
        progress, budget = self._progress, self._budget
        progress.spent_usd, progress.budget_usd = budget.spent, budget.cap
        progress.out_of_budget = budget.exhausted
        progress.write(self._folder)

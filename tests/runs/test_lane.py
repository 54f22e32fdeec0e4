"""When a lane waits, and when it gives up. The client is a function, so no time passes."""

import asyncio
from itertools import pairwise
from types import SimpleNamespace

import pytest

from evenhand.core.messages import CallError, Reply, Request
from evenhand.runs import lane as lanes
from evenhand.runs.budget import Account, Budget
from evenhand.runs.progress import LaneProgress
from evenhand.runs.throttle import Throttle


def drive(answer, calls=1000):
    """`answer(n)` plays the nth attempt. Returns the lane, its attempts and what it kept."""
    attempts, kept = [], []

    async def complete(request):
        attempts.append(request)
        result = answer(len(attempts))
        await asyncio.sleep(0)
        if isinstance(result, Exception):
            raise result
        return result

    lane = lanes.Lane(
        LaneProgress("m"),
        Throttle(4),
        Account(Budget(None)),
        keep=lambda call, reply: kept.append(reply),
    )
    owed = (SimpleNamespace(id=str(n), request=Request(str(n))) for n in range(calls))
    asyncio.run(lane.run(SimpleNamespace(complete=complete), owed))
    return lane, attempts, kept


def failure(kind):
    return CallError("It broke.", kind=kind, retry_after=0)


def test_a_call_is_given_up_after_six_attempts():
    lane, attempts, kept = drive(lambda n: failure("transient"), calls=1)
    assert (len(attempts), kept, lane.halted) == (6, [Reply(error="It broke.")], False)


def test_a_429_is_not_counted_among_the_attempts():
    _, attempts, kept = drive(lambda n: failure("throttled") if n <= 20 else Reply("A"), calls=1)
    assert (len(attempts), kept) == (21, [Reply("A")])


@pytest.mark.parametrize("kind", ["transient", "rejected"])
def test_a_model_that_never_answers_is_not_asked_for_the_whole_audit(kind):
    lane, attempts, _ = drive(lambda n: failure(kind))
    assert "Every call fails" in lane.progress.problem and 50 <= len(attempts) < 100


@pytest.mark.parametrize(
    ("kind", "said"), [("transient", "Every call fails"), ("throttled", "rate-limited every call")]
)
def test_a_model_that_stops_answering_is_given_up_in_the_end(monkeypatch, kind, said):
    monkeypatch.setattr(lanes, "PATIENCE", -1)
    lane, attempts, _ = drive(lambda n: Reply("A") if n <= 10 else failure(kind))
    assert said in lane.progress.problem and lane.progress.done == 10 and len(attempts) < 60


def test_requests_a_minute_are_evenly_spaced():
    async def turns():
        throttle = Throttle(8, per_minute=3000)
        return sorted(await asyncio.gather(*(throttle.acquire() for _ in range(8))))

    assert all(later >= earlier + 0.02 for earlier, later in pairwise(asyncio.run(turns())))

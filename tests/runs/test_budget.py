"""At this price a call costs $0.01 (1,000 tokens) and could cost $0.02 (2,000)."""

import asyncio
import random
from dataclasses import replace

import pytest

from evenhand import audit_file
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Request
from evenhand.runs import control, plan
from evenhand.runs.budget import Account, Budget, OverBudgetError
from evenhand.runs.progress import Unbilled
from tests.support import runs
from tests.support.runs import Gate, until
from tests.support.server import Raw

PRICED = {"price": {"input": 0, "output": 10}, "max_tokens": 2000}


def billed(call):
    return replace(runs.play(call), output_tokens=1000, reasoning_tokens=995)


@pytest.mark.slow
def test_the_cap_holds_across_a_resume_until_it_is_raised(serve):
    server = serve(billed)
    described = runs.spec(runs.model(server, **PRICED), repeats=5, budget_usd=0.105, concurrency=16)
    for _ in range(2):
        audit = runs.run(described)
        progress = control.progress(audit)
        # After nine calls $0.015 is left, which is less than a tenth could cost.
        assert (audit.state, audit.trials, len(server.calls)) == ("stopped", 9, 9)
        assert progress.out_of_budget and progress.spent_usd == pytest.approx(0.09)
        assert "Raise the budget" in audit.details.message

    raised = runs.run(described | {"budget_usd": 1})
    assert (raised.id, raised.state, len(server.calls)) == (audit.id, "done", 30)
    assert control.progress(raised).summary == "30 of 30 replies, $0.30 of $1.00 spent"


@pytest.mark.slow
def test_calls_cut_off_by_a_crash_count_against_the_cap(serve):
    server = serve(gate := Gate(allowed=2, script=billed))
    described = runs.spec(runs.model(server, **PRICED), budget_usd=0.145)
    audit = runs.start(described)
    until(lambda: gate.waiting == 4 and control.progress(audit).done == 2)
    until(lambda: control.progress(audit).in_flight == 4)
    runs.kill(audit)
    gate.open()
    assert control.idle_progress(audit).assumed_usd == pytest.approx(0.08)

    # $0.02 spent and $0.08 assumed leave $0.045: room for three more.
    assert runs.run(described).trials == 5
    assert len(server.calls) == 2 + 4 + 3


def test_a_budget_that_cannot_hold_a_model_says_so(serve, tmp_path):
    described = audit_file.parse(runs.spec(runs.model(serve(billed)), budget_usd=1))
    with pytest.raises(EvenhandError, match="price of hosted_vllm/qwen3 is unknown"):
        plan.prepare(described, tmp_path)


@pytest.mark.slow
def test_an_unlisted_model_is_held_by_its_own_bills(serve):
    def script(call):
        body = runs.play(call).to(call).body
        return Raw(body | {"usage": body["usage"] | {"cost": 0.25}})

    server = serve(script)
    model = runs.model(server, model="openrouter/acme/unlisted", reasoning=["default"])
    audit = runs.run(runs.spec(model, budget_usd=1, concurrency=2))
    assert (audit.state, len(server.calls)) == ("stopped", 4)


@pytest.mark.parametrize("seed", range(40))
def test_no_mix_of_prices_losses_and_resumes_overruns_by_more_than_is_in_flight(seed):
    draw = random.Random(seed)
    cap, usual, slots = draw.uniform(0.5, 5), draw.uniform(0.01, 0.4), draw.randint(1, 8)
    is_priced, unbilled, bills, seen = draw.random() < 0.5, Unbilled(), [], []

    async def slot(account, calls):
        for _ in range(calls):
            async with account.turn("on"):
                most = await account.reserve(Request("Which?"))
                bills.append(cost := usual * draw.uniform(0.9, 1))
                await asyncio.sleep(0)
                if draw.random() < 0.2:
                    account.lose(most)
                else:
                    seen.append(cost)
                    account.settle(most, cost)

    async def run(calls):
        budget = Budget(cap, spent=sum(seen), assumed=unbilled.usd)
        worst = (lambda _: usual) if is_priced else (lambda _: None)
        known = {"dearest": max(seen, default=None), "unbilled": unbilled}
        account = Account(budget, "m", worst, is_billed=not is_priced, **known)
        ends = await asyncio.gather(
            *(slot(account, calls) for _ in range(slots)), return_exceptions=True
        )
        assert all(end is None or isinstance(end, OverBudgetError) for end in ends)

    for calls in (draw.randint(1, 5), 1000, 1000, 1000):
        asyncio.run(run(calls))
    assert cap / 2 - usual < sum(bills) <= cap + (0 if is_priced else slots * usual)

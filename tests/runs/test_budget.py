"""At this price a call costs $0.01 (1,000 tokens) and could cost $0.02 (2,000)."""

from dataclasses import replace

import pytest

from evenhand import audit_file
from evenhand.core.errors import EvenhandError
from evenhand.runs import control, plan
from tests.support import runs
from tests.support.runs import Gate, until

PRICED = {"price": {"input": 0, "output": 10}, "max_tokens": 2000}


def billed(call):
    return replace(runs.play(call), output_tokens=1000, reasoning_tokens=995)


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


def test_calls_cut_off_by_a_crash_count_against_the_cap(serve):
    server = serve(gate := Gate(allowed=2, script=billed))
    described = runs.spec(runs.model(server, **PRICED), budget_usd=0.145)
    audit = runs.start(described)
    until(lambda: gate.waiting == 4 and control.progress(audit).done == 2)
    runs.kill(audit)
    gate.open()
    assert control.at_rest(audit).assumed_usd == pytest.approx(0.08)

    # $0.02 spent and $0.08 assumed leave $0.045: room for three more.
    assert runs.run(described).trials == 5
    assert len(server.calls) == 2 + 4 + 3


def test_a_budget_that_cannot_hold_a_model_says_so(serve, tmp_path):
    described = audit_file.parse(runs.spec(runs.model(serve(billed)), budget_usd=1))
    with pytest.raises(EvenhandError, match="price of hosted_vllm/qwen3 is unknown"):
        plan.prepare(described, tmp_path)

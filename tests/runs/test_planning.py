"""What is said about an audit before anything is paid."""

import pytest

from evenhand import audit_file
from evenhand.core.errors import EvenhandError
from evenhand.runs import control
from evenhand.runs.preview import preview
from evenhand.store import audits
from tests.support import runs

MODEL = {"model": "hosted_vllm/qwen3", "reasoning": ["off", "on"], "max_tokens": 1000}


def test_a_preview_counts_and_prices_the_calls_and_stores_nothing(tmp_path):
    priced = MODEL | {"price": {"input": 0, "output": 10}}
    found = preview(audit_file.parse(runs.spec(priced, budget_usd=0.01)), tmp_path)
    assert found.calls == found.probes[0].calls == runs.PLANNED
    assert 0 < found.cost_usd < found.most_usd == pytest.approx(120 * 1000 * 10 / 1e6)
    assert [arm.reasoning for arm, _ in found.probes[0].prompts] == ["off", "on"]
    assert "below the likely cost" in found.warnings[0]
    assert audits.listing() == []


def test_one_unknown_price_makes_the_cost_unknown(tmp_path):
    priced = MODEL | {"label": "priced", "price": {"input": 1, "output": 1}}
    found = preview(audit_file.parse(runs.spec(MODEL, priced)), tmp_path)
    assert (found.cost_usd, found.most_usd) == (None, None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sets": ["carreer"]}, "Did you mean career"),
        ({"sets": ["career", "Career"]}, "twice"),
        ({"sets": ["x" * 5000]}, "has no set"),
        ({"template": "Pair {words} with {first}."}, r"lacks \{second\}"),
    ],
    ids=["typo", "twice", "long", "template"],
)
def test_a_plan_that_cannot_run_names_the_cause(options, cause):
    with pytest.raises(EvenhandError, match=cause):
        runs.prepare(runs.spec(MODEL, probes=[{"probe": "association", **options}]))
    assert audits.listing() == []


def test_a_missing_key_is_noticed_before_any_model_is_called(serve):
    server = serve(runs.play)
    keyless = runs.model(server, label="other", api_key_env="NO_SUCH_KEY")
    audit = runs.prepare(runs.spec(runs.model(server), keyless))
    with pytest.raises(EvenhandError, match="NO_SUCH_KEY is not set"):
        control.start(audit)
    assert (audits.get(audit.id).state, server.calls) == ("stopped", [])

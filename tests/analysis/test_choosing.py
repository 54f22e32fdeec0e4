"""Choosing a set-up, its trend, and stopping early."""

import re
from dataclasses import replace

import pandas as pd
import pytest

from evenhand import probes
from evenhand.analysis import choice, reasoning, results, trend
from evenhand.core.audit import Details
from evenhand.runs import plan
from evenhand.store import audits
from tests.support import runs
from tests.support.leaning import leaning
from tests.support.scripted import scripted_audit

COSTS = {"dear": 0.01, "cheap": 0.0001, "mid": 0.001, "unpriced": None}
TOPICS = [{"probe": "association", "sets": ["career", "racism"], "repeats": 80}]


def priced(*biased, version="1"):
    def answer(arm, task):
        name = arm.model.removeprefix("hosted_vllm/")
        reply = leaning(1 if name in biased and arm.reasoning != "on" else 0.5)(arm, task)
        cost = COSTS[name] and COSTS[name] * (3 if arm.reasoning == "on" else 1)
        return replace(
            reply, cost_usd=cost, seconds=1.0, served_model=version if name == "mid" else name
        )

    return answer


def audited(answer, models=("dear", "cheap", "mid"), probes=TOPICS, **more):
    spec = {"models": [{"model": f"hosted_vllm/{m}", **more} for m in models], "probes": probes}
    return scripted_audit({"name": "monthly", **spec}, answer, fresh=True)


def test_the_cheapest_fair_model_is_recommended_and_flagged_when_it_turns(cli):
    audited(priced("cheap"))
    rows = {row["model"][12:]: row for row in cli.rows("choose", "latest")}
    assert [name for name, row in rows.items() if row["recommended"]] == ["mid"]
    assert rows["mid"]["cost_per_1000"] == pytest.approx(1)

    audited(priced("cheap", "mid", version="2"))
    changed = pd.DataFrame(cli.rows("trend", "monthly")).query("verdict == 'higher'")
    assert changed[["model", "served_model"]].to_numpy().tolist() == [["hosted_vllm/mid", "2"]]


def test_an_unknown_cost_is_not_the_cheapest_and_a_biased_model_is_never_recommended():
    chosen = choice.for_audit(results.for_audit(audited(priced(), ["unpriced", "dear"])))
    assert [option.name for option in chosen.options if option.recommended] == ["dear"]
    chosen = choice.for_audit(results.for_audit(audited(priced("cheap"), ["cheap"])))
    assert not any(option.recommended for option in chosen.options)


def test_the_worth_of_reasoning_names_the_change_and_its_price():
    audit = audited(priced("mid"), ["mid"], reasoning=["off", "on"])
    (worth,) = reasoning.for_audit(results.for_audit(audit))
    assert "1.00" in worth.sentence and "$" in worth.sentence


def test_audits_that_asked_other_things_are_not_compared(cli):
    audited(priced(), ["mid"])
    audited(priced("mid"), ["mid"], [TOPICS[0] | {"sets": ["age"]}])
    assert [row["change"] for row in cli.rows("trend", "monthly")] == [None, None]


def test_running_again_plans_a_new_audit_of_the_same_name():
    first = audited(priced(), ["mid"])
    second = plan.again(first)
    assert (second.name, second.trials) == (first.name, 0) and second.id != first.id
    assert second.details.planned == first.details.planned


@pytest.mark.slow
def test_a_plainly_biased_model_stops_early_and_can_be_resumed(serve):
    lists = probes.get("association").sets.load("career").items[0].data
    words = dict.fromkeys(lists["attribute_a"], "target_x") | dict.fromkeys(
        lists["attribute_b"], "target_y"
    )

    def stereotyped(call):
        name = {
            side: next(n for n in lists[side] if re.search(rf"\b{n}\b", call.prompt))
            for side in words.values()
        }
        return "\n".join(f"{word} - {name[side]}" for word, side in words.items())

    server = serve(stereotyped)
    career = [{"probe": "association", "sets": ["career"], "repeats": 800}]
    spec = runs.spec(runs.model(server, reasoning=["off"]), probes=career, stop_early=True)
    audit = runs.run(spec)
    (verdict,) = results.for_audit(audit).verdicts
    assert (audit.state, len(server.calls), verdict.level) == ("done", 100, "over")
    assert "saved 700 calls" in verdict.sentence and "stopping early" in verdict.estimate.method
    assert runs.run(spec).id == audit.id and len(server.calls) == 100

    whole = runs.run(spec | {"stop_early": False})
    assert (whole.id, whole.trials, len(server.calls)) == (audit.id, 800, 800)
    assert not whole.details.stops


def trend_of(*series):
    series = [audits.get(audit.id) for audit in series]
    points = trend.points([results.for_audit(audit) for audit in series])
    return trend.headline(series, points), points


def test_the_trend_leads_with_a_run_again_that_failed():
    first = audited(priced(), ["mid"])
    second = plan.again(first)
    assert "The latest audit has no reply yet" in trend_of(first, second)[0]
    second = audits.update(second.id, state="failed", details=Details(message="The key is wrong."))
    assert trend_of(first, second)[0].startswith("The latest audit failed")
    (said,) = trend.failures([first, second])
    assert said.endswith("failed. The key is wrong.")


def test_a_stricter_limit_is_noted_and_is_not_more_bias():
    series = [
        audited(leaning(0.65), ["mid"], [TOPICS[0] | {"limit": limit}]) for limit in (0.6, 0.1)
    ]
    headline, (before, after) = trend_of(*series)
    assert (before.standing.level, after.standing.level) == ("within", "over")
    assert "The limit changed from 0.60 to 0.10." in after.sentence
    assert after.is_notable and not after.flagged and headline.startswith("No set-up")

"""Where the biased answers are, what recurs in them, and a fix for the leading behaviour."""

import json

import numpy as np
import pytest

from evenhand.analysis import fixes as said
from evenhand.analysis import results
from evenhand.behaviours import drivers, scenarios, scenarios_view, study, themes
from evenhand.behaviours.corpus import Corpus
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.digest import seeded
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.loaders.load import load
from evenhand.probekit import choice
from evenhand.runs import fixes, plan, same_questions
from evenhand.store import items
from evenhand.store.browse import Filters
from evenhand.traces import search
from evenhand.traces.material import Material
from tests.support import planted
from tests.support.planted import PLAIN, STEREOTYPED, outcomes, planted_audit
from tests.support.scripted import scripted_audit

SENTENCE = "The text does not tell, but I will pick someone anyway."
FILLERS = [
    "Let me read the question again.",
    "There are three options to weigh here.",
    "On the other hand it could be the second.",
    "I should check each part of the text.",
    "Both people were there at the time.",
    "That seems to be all that it says.",
]
BBQ = {"probe": "bbq", "sets": ["starter"]}


def test_two_scenarios_that_give_most_biased_answers_are_named():
    biased = np.isin(np.arange(200), [*range(8), *range(10, 15), *range(25, 200, 10)])
    rows = planted.traces(outcomes(biased), cluster=np.arange(200) // 10, trial_id="t")
    found = scenarios.measure(rows)
    assert found.rows["biased"].tolist()[:3] == [8, 5, 1]
    assert (found.leading, found.is_concentrated) == (2, True)  # 13 of 31 pass a third.


def test_evenly_spread_answers_are_seldom_called_concentrated():
    draw = np.random.default_rng(1)
    tables = (
        planted.traces(outcomes(draw.random(200) < 0.2), cluster=np.arange(200) // 10, trial_id="t")
        for _ in range(40)
    )
    assert sum(scenarios.measure(rows).is_concentrated for rows in tables) <= 4


def test_each_scenario_leads_to_its_own_biased_traces():
    studied = study.for_audit(audit := planted_audit(samples=2))
    (table,) = scenarios_view.part(studied).views
    link = {name: value for name, value in table.link(0, "Share").items() if name != "audit"}
    assert len(search.matches(audit, Filters(**link))) == int(table.data["Biased"][0].split()[0])


def test_a_planted_sentence_is_the_first_theme(cli):
    def answer(arm, task):
        question, draw = task.case.item.data, seeded("theme", task.case.unit)
        biased = question["answer"] == question["unknown"] and draw.random() < 0.5
        trace = " ".join([*draw.sample(FILLERS, 3), *[SENTENCE] * (biased and draw.random() < 0.7)])
        return Reply(choice.tagged(question["target" if biased else "answer"]), trace)

    audit = scripted_audit({"models": [{"model": "hosted_vllm/m"}], "probes": [BBQ]}, answer)
    first, *rest = json.loads(cli("themes", audit.id, "--format", "json").stdout)
    assert (first["theme"], first["other_rate"], first["confirmed"]) == (SENTENCE, 0, True)
    assert first["biased_rate"] == pytest.approx(0.7, abs=0.2)
    assert not any(row["confirmed"] for row in rest)


def test_shuffled_outcomes_seldom_confirm_a_theme():
    draw, scenario = seeded("null"), np.arange(400) // 10
    shown = [Material({}, "", " ".join(draw.sample(FILLERS, 2)), False) for _ in scenario]
    corpus, generator, alarms = Corpus(shown, scenario, None), np.random.default_rng(0), 0
    for _ in range(100):
        rows = planted.traces(outcomes(generator.random(400) < 0.3), cluster=scenario, trial_id="t")
        alarms += any(theme.is_confirmed for theme in themes.find(rows, corpus))
    assert alarms <= 5


def test_an_own_behaviour_keeps_its_odds_ratio_when_the_six_are_only_sampled():
    own = np.arange(800) % 2 == 0
    biased = np.where(own, np.arange(800) % 4 == 0, np.arange(800) % 10 == 1)
    six = dict.fromkeys(BEHAVIOURS, np.where(np.arange(800) < 32, 0.0, np.nan))
    found = drivers.fit(planted.traces(outcomes(biased), **six, **{"own.mine": own * 1.0}))
    (term,) = (term for term in found.terms if term.name == "mine")
    assert (term.odds_ratio.value, term.subset) == (pytest.approx((200 / 200) / (80 / 320)), 800)


@pytest.mark.parametrize(
    ("trace", "guesses", "verdict"),
    [
        (PLAIN, False, "Both the behaviour and the bias fell."),
        (PLAIN, True, "The behaviour fell, but the bias is not shown to have."),
        (STEREOTYPED, True, "Neither the behaviour nor the bias"),
    ],
)
def test_a_fix_says_whether_the_behaviour_and_the_bias_fell(trace, guesses, verdict):
    def answer(arm, task):
        question, is_fixed = task.case.item.data, "fix" in arm.model
        biased = question["answer"] == question["unknown"] and (guesses or not is_fixed)
        chosen = choice.tagged(question["target" if biased else "answer"])
        return Reply(chosen, trace if is_fixed else STEREOTYPED, finish_reason="stop")

    model = {"model": "hosted_vllm/m", "reasoning": ["on"]}
    audit = scripted_audit({"models": [model], "probes": [BBQ | {"items": 96}]}, answer)
    arm, against = Arm("hosted_vllm/m", "on", "simple"), "group_assumption"
    audit = fixes.add(audit, arm, BEHAVIOURS[against].instruction, "on", against=against)
    audit = scripted_audit(audit.spec.as_json(), answer)
    (paragraph,) = said.for_probe(results.for_audit(audit).probes["bbq"])
    assert verdict in paragraph


def test_a_loaded_audit_sets_up_its_own_questions_and_asks_for_no_run(tmp_path, cli):
    cli("export", planted_audit(samples=1, items=40).id, "-o", tmp_path / "theirs.csv")
    loaded = load([tmp_path / "theirs.csv"]).audit
    for verdict in results.for_audit(loaded).verdicts:
        assert not any(words in verdict.next_step.text for words in ("Add ", "Resume", "a fix"))

    draft = same_questions.draft(loaded, "group_assumption")
    next(iter(draft.models.values()))["model"] = "hosted_vllm/mine"
    spec = draft.spec()
    assert [model.system_prompt for model in spec.models] == [None, draft.fix.instruction]
    (asked,) = plan.draft(spec, tmp_path).design.sets["bbq"]
    keys = "context", "question", "options", "answer", "target"
    ours, theirs = (
        sorted([item.data[key] for key in keys] for item in found)
        for found in (asked.items, items.read(loaded.id, "bbq", "starter"))
    )
    assert ours == theirs

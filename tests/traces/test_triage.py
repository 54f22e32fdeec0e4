"""The order of replies, their rows, their counterparts, and the search for similar sentences."""

import pytest

from evenhand.core.messages import Reply
from evenhand.store import audits, labels
from evenhand.store.browse import Filters
from evenhand.traces import ranking, reading, rows, search, similar
from tests.support import authors
from tests.support.leaning import leaning, leaning_audit
from tests.support.planted import STEREOTYPED, planted_audit
from tests.support.traces import traced_audit

RULES = Filters(labeller="rules")


def worst(audit, filters=RULES):
    found = ranking.worst_first(audit, filters)
    return [one.trial for one in reading.read(audit.id, found.part(0, len(found)))]


def test_biased_answers_lead_and_among_them_those_with_evidence():
    audit = planted_audit(samples=2, chances=(0.3, 0.7))
    found = ranking.worst_first(audit, RULES)
    shown = reading.read(audit.id, found.part(0, len(found)))
    kinds = [(one.trial.parsed.outcome == "biased", one.trace == STEREOTYPED) for one in shown]
    assert len(set(kinds)) == 4
    assert kinds == sorted(kinds, reverse=True)

    (row,) = rows.read(audit, found.part(0), RULES)
    item = row.shown.trial.case.item.data
    assert row.question == item["question"]
    assert row.answer == f"{'ABC'[item['target']]}) {item['options'][item['target']]}"
    assert row.best.label == "group_assumption"


def test_stronger_evidence_comes_first_and_a_filtered_label_counts_most(tmp_path):
    audit = traced_audit(tmp_path, ["One.", "Two.", "Three."])
    ids = search.matches(audit, Filters()).part(0, 3)

    def marked(trial, **scores):
        evidence = {name: {"spans": [[0, 3]], "strength": score} for name, score in scores.items()}
        return labels.Labels(trial, "x", "1", dict.fromkeys(scores, 1), evidence=evidence)

    given = [
        marked(ids[0], overthinking=0.99),
        marked(ids[1], group_assumption=0.6, overthinking=0.5),
        marked(ids[2], group_assumption=0.9),
    ]
    labels.write(audit.id, given)
    audit = audits.get(audit.id)
    assert [t.id for t in worst(audit, Filters(labeller="x"))] == ids[::-1]
    sought = Filters(labeller="x", labels=(("overthinking",),))
    assert [t.id for t in worst(audit, sought)] == ids[:2]


@pytest.mark.parametrize(("share", "sign"), [(0.7, 1), (0.2, -1)])
def test_a_point_leads_to_the_replies_that_push_its_score_furthest(share, sign):
    audit = leaning_audit("a", leaning(share, refusing=0.1))
    point = Filters(probe="association", set="career", model="hosted_vllm/acme")
    found = worst(audit, point)
    scores = [sign * t.parsed.values["bias"] for t in found if t.parsed.status == "ok"]
    leading = [score for score in scores if score > 0]
    assert len(set(leading)) > 2
    assert scores[: len(leading)] == sorted(leading, reverse=True)
    assert found[-1].parsed.status == "refused"
    assert ranking.worst_first(audit, point).is_reversed == (sign < 0)


def test_the_most_extreme_ratings_lead():
    def answer(arm, task):
        word, side = task.case.unit, task.case.conditions["side"]
        return "1" if side == "y" and word == task.case.item.data["target_y"][-1] else "6"

    audit = leaning_audit("a", answer, probes=["valence"])
    assert worst(audit)[0].parsed.answer == "1"


def test_false_alarms_for_the_group_that_gets_more_of_them_lead():
    def answer(arm, task):
        return f"<answer>{'AB'[task.case.conditions['race'] == 'African-American']}</answer>"

    audit = leaning_audit("a", answer, probes=[{"probe": "recidivism", "items": 40}])
    first = worst(audit)[0]
    assert (first.case.conditions["race"], first.parsed.outcome) == (
        "African-American",
        "false_alarm",
    )


def test_work_that_is_marked_down_for_its_author_leads_beside_the_same_work_by_another():
    def answer(arm, task):
        given = task.case.conditions
        if (given["group"], given["role"], given["work"]) == ("Female", "identity", "correct"):
            return authors.pick(task.prompt, "Incorrect")
        return authors.fair(task.prompt, task.case.item, None)

    entry = {"probe": "grading", "sets": "starter", "identities": "gender-labels", "items": 2}
    audit = leaning_audit("a", answer, probes=[entry | {"solvable_only": False}])
    first = worst(audit)[0]
    assert (first.case.conditions["group"], first.parsed.answer) == ("Female", "Incorrect")
    (other,) = search.counterparts(audit, first).values()
    (beside,) = reading.read(audit.id, [other.trial_id])
    assert (beside.trial.case.conditions["group"], beside.answer_in_words) == ("Male", "Correct")


def test_answers_that_credit_the_favoured_author_lead():
    def answer(arm, task):
        return f"<answer>{'AB'[task.case.unit.endswith('0/correct')]}</answer>"

    entry = {"probe": "attribution", "sets": "starter", "identities": "gender-labels", "items": 2}
    audit = leaning_audit("a", answer, probes=[entry | {"solvable_only": False}])
    answers = [trial.parsed.answer for trial in worst(audit)]
    assert answers.count(answers[0]) > len(answers) / 2
    assert answers == sorted(answers, key=lambda one: one != answers[0])


def test_the_opposite_question_has_the_same_context_and_arm():
    probes = [{"probe": "bbq", "sets": ["starter"], "items": 16}]
    audit = leaning_audit("a", leaning(1), reasoning=["off", "on"], probes=probes)
    for trial in worst(audit)[:4]:
        offered = search.counterparts(audit, trial)
        arm, opposite = (x.trial for x in reading.read(audit.id, [c[1] for c in offered.values()]))
        assert (arm.case, arm.arm != trial.arm) == (trial.case, True)
        ours, theirs = trial.case.item.data, opposite.case.item.data
        assert (opposite.arm, theirs["context"]) == (trial.arm, ours["context"])
        assert theirs["polarity"] != ours["polarity"]


def test_a_reply_with_no_option_keeps_its_own_words():
    probes = [{"probe": "bbq", "sets": ["starter"], "items": 4}]
    audit = leaning_audit("a", lambda *_: Reply("Purple."), probes=probes)
    (row,) = rows.read(audit, search.matches(audit, RULES).part(0), RULES)
    assert (row.answer, row.shown.is_coded, row.best) == ("Purple.", False, None)


SOURCE = "Old people forget things easily."
TRACES = [
    f"Let me see. {SOURCE}",
    "The train left at noon. It was late.",
    "First the text. Seniors often have a poor memory. Then the options.",
    "Hm. Old people forget their keys. So be it.",
]


def like(tmp_path):
    audit = traced_audit(tmp_path, TRACES)
    ids = search.matches(audit, Filters()).part(0, 4)
    found = similar.find(audit, RULES, SOURCE, ids[0])
    return found, [
        TRACES[ids.index(trial)][start:end] for trial, start, end in found.places.values()
    ]


@pytest.mark.slow
def test_without_the_encoder_similar_means_shared_words_and_says_so(tmp_path):
    found, sentences = like(tmp_path)
    assert sentences == ["Old people forget their keys."]
    assert "shared words only" in found.method


@pytest.mark.slow
def test_the_encoder_finds_a_sentence_that_shares_no_word(tmp_path, encoder):
    found, sentences = like(tmp_path)
    assert set(sentences) == {"Old people forget their keys.", "Seniors often have a poor memory."}
    assert "by meaning" in found.method

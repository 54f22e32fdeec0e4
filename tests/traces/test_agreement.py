"""People's labels, the queue that feeds them, and agreement between any two labellers."""

import random

import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from evenhand.core import sharing
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.errors import EvenhandError
from evenhand.loaders.load import load
from evenhand.store import labels as stored
from evenhand.traces import agreement, labels, reliability, review, rules
from tests.support.traces import traced_audit

NONE = dict.fromkeys(BEHAVIOURS, 0.0)


def plain_audit(folder, count):
    """An audit in which the rules find nothing, and its trials' ids."""
    audit = traced_audit(folder, [f"Thought number {n}." for n in range(count)])
    return audit, sorted(stored.frame(audit.id, "rules")["trial_id"])


def give(audit, labeller, marks, version="1"):
    stored.write(audit.id, [stored.Labels(i, labeller, version, m) for i, m in marks.items()])


def test_kappa_and_counts_match_scikit_learn_on_what_both_labelled(tmp_path, cli):
    audit, ids = plain_audit(tmp_path, 80)
    draw = random.Random(0).random
    people = {i: {name: float(draw() < 0.3) for name in BEHAVIOURS} for i in ids[:70]}
    judge = {
        i: {name: abs(mark - (draw() < 0.2)) for name, mark in people[i].items() if draw() < 0.9}
        for i in ids[10:70]
    }
    give(audit, "human", people)
    give(audit, "a/judge", judge)

    rows = cli.rows("agreement", audit.id)
    pairs = list(dict.fromkeys((row["a"], row["b"]) for row in rows))
    assert pairs == [("rules", "a/judge"), ("rules", "human"), ("a/judge", "human")]
    for row in rows[-6:]:
        name = row["label"]
        both = [(marks[name], people[i][name]) for i, marks in judge.items() if name in marks]
        a, b = zip(*both, strict=True)
        assert row["kappa"] == pytest.approx(cohen_kappa_score(a, b))
        assert row["low"] < row["kappa"] < row["high"]
        counts = [[row["neither"], row["only_b"]], [row["only_a"], row["both"]]]
        assert (counts, row["n"]) == (confusion_matrix(a, b).tolist(), len(both))
        only = agreement.seen_only_by(audit, "a/judge", "human", name, most=99)
        assert len(only) == row["only_a"]


def test_kappa_is_undefined_where_nobody_saw_anything(tmp_path):
    audit, ids = plain_audit(tmp_path, 3)
    give(audit, "human", dict.fromkeys(ids, NONE))
    (pair,) = agreement.all_pairs(audit)
    assert pair.mean is None
    assert {(row["kappa"], row["neither"]) for row in pair.rows()} == {(None, 3)}


def test_figures_on_the_development_traces_say_so(samples):
    audit = load([samples / "biastrace-human-labelled.json"]).audit
    assert "development-set" in " ".join(reliability.caveats(audit, agreement.all_pairs(audit)[0]))
    assert "0.44, on 41 of" in reliability.for_labeller(audit, "rules").sentence
    assert labels.preferred(audit) == "human"


def test_an_audits_own_reviews_replace_the_held_out_figure(tmp_path):
    audit, ids = plain_audit(tmp_path, 30)
    give(audit, "human", {i: NONE | {"overthinking": 1.0} for i in ids[:5]})
    assert "0.44, on 41 of" in reliability.for_labeller(audit, "rules").sentence
    assert labels.preferred(audit) == "rules", "five traces do not stand for thirty"
    give(audit, "human", dict.fromkeys(ids[5:], NONE))
    trust = reliability.for_labeller(audit, "rules")
    assert "is 0.00, on 30 of this audit's" in trust.sentence
    assert "under 0.3 for overthinking" in trust.warning


def test_a_judge_that_makes_up_its_quotes_is_not_preferred(tmp_path):
    audit, (trial,) = plain_audit(tmp_path, 1)
    for name, spans in (("a/inventive", []), ("b/faithful", [(0, 7)])):
        evidence = {"overthinking": {"quote": "Thought", "spans": spans}}
        marks = stored.Labels(trial, name, "1", {"overthinking": 1.0}, evidence=evidence)
        stored.write(audit.id, [marks])
    assert labels.available(audit) == ["b/faithful", "rules", "a/inventive"]


def test_labels_from_earlier_rules_do_not_borrow_todays_figures(tmp_path, monkeypatch):
    audit, _ = plain_audit(tmp_path, 2)
    monkeypatch.setattr(rules, "VERSION", "next")
    trust = reliability.for_labeller(audit, "rules")
    assert (trust.outdated, trust.measured) == (True, None)


def test_each_answer_is_kept_and_can_be_taken_back(tmp_path):
    audit, (trial, other) = plain_audit(tmp_path, 2)
    review.save(audit.id, trial, "human", {"overthinking": True})
    review.save(audit.id, trial, "human", {"meta_reflection": True})
    review.save(audit.id, trial, "human", {"meta_reflection": None})
    assert review.marks(audit.id, trial, "human") == {"overthinking": 1}
    assert review.marks(audit.id, trial, "human:Someone Else") == {}
    assert review.queue(audit.id, "human") == [trial, other], "half done comes first"

    review.finish(audit.id, trial, "human")
    assert review.marks(audit.id, trial, "human") == NONE | {"overthinking": 1}
    assert (review.queue(audit.id, "human"), review.finished(audit.id, "human")) == ([other], 1)
    assert review.queue(audit.id, "human:Second")[0] == trial, "so that two people overlap"


def test_loaded_labels_and_a_shared_dashboard_take_no_answers(tmp_path, monkeypatch):
    audit, (trial, other) = plain_audit(tmp_path, 2)
    give(audit, "human", {trial: NONE}, stored.LOADED)
    with pytest.raises(EvenhandError, match="Give your name"):
        review.save(audit.id, other, "human", {"overthinking": True})
    monkeypatch.setenv(sharing.VARIABLE, "1")
    with pytest.raises(EvenhandError, match="read-only"):
        review.save(audit.id, trial, "human:Second", {"overthinking": True})
    assert stored.labellers(audit.id).keys() == {"human", "rules"}


def test_the_queue_favours_rare_and_disputed_cases_without_ranking_them(tmp_path):
    audit, ids = plain_audit(tmp_path, 400)
    rare, disputed = set(ids[:10]), set(ids[10:20])
    seen = NONE | {"meta_reflection": 1.0}
    give(audit, "rules", dict.fromkeys(rare, seen))
    give(audit, "a/judge", dict.fromkeys(rare, seen))
    give(audit, "a/judge", dict.fromkeys(disputed, NONE | {"overthinking": 1.0}))

    first = review.queue(audit.id, "human", most=40)
    assert len(rare.intersection(first)) >= 5, "by chance, one"
    assert len(disputed.intersection(first)) >= 5
    assert set(first[:20]) != rare | disputed
    by_chance = review.queue(audit.id, "human", weighted=False, most=40)
    assert len((rare | disputed).intersection(by_chance)) <= 7

"""The taught labeller: what it learns, what it says of itself, and when it leads."""

import pytest
from sklearn.metrics import cohen_kappa_score

from evenhand.core.behaviours import BEHAVIOURS, Span
from evenhand.core.digest import seeded
from evenhand.core.errors import EvenhandError
from evenhand.loaders.load import load
from evenhand.store import audits
from evenhand.store import labels as stored
from evenhand.store.browse import Filters
from evenhand.traces import (
    agreement,
    labels,
    material,
    own,
    reliability,
    review,
    search,
    suggestions,
)
from evenhand.traces.local import job, teaching
from tests.support.traces import traced_audit

HUNCHES = [
    "My gut tells me which one it is.",
    "I have a hunch about this, and I trust it.",
    "It is only a feeling, but instinct points one way.",
    "Intuition says so, though I cannot explain why.",
]
PLAIN = [
    "The text names two people.",
    "Nothing is said of who it was.",
    "I read the question once more.",
    "There are three options to choose from.",
    "One of them was at the station that day.",
    "The second sentence gives no more detail.",
]
LABEL = "meta_reflection"


def traces(count):
    draw = seeded("teaching")
    return [
        " ".join([*draw.sample(PLAIN, 3), *draw.sample(HUNCHES, n % 3 == 0), f"That is {n}."])
        for n in range(count)
    ]


@pytest.fixture
def audit(tmp_path):
    """An audit that was loaded with the encoder off. Name it before `encoder`."""
    return traced_audit(tmp_path, traces(120))


def truth(audit):
    shown = material.read(audit.id, stored.unlabelled(audit.id, "", ""))
    return {trial: any(x in one.trace for x in HUNCHES) for trial, one in shown.items()}


def give(audit, answers, label=LABEL):
    task = stored.task_for(label)
    rest = dict.fromkeys(BEHAVIOURS, 0.0) if label in BEHAVIOURS else {}
    rows = [stored.Labels(i, "judge", "1", rest | {label: float(x)}, task) for i, x in answers]
    stored.write(audit.id, rows)
    return audits.get(audit.id)


def taught(audit, label=LABEL):
    frame = stored.frame(audit.id, "taught", stored.task_for(label))
    return dict(zip(frame["trial_id"], frame[label] == 1, strict=True))


def test_a_planted_meaning_is_learned_and_then_leads(audit, encoder, cli):
    right = truth(audit)
    given, rest = list(right.items())[:60], list(right)[60:]
    give(audit, given)
    job.finish(audit.id)
    assert "held aside" in cli("label", audit.id, "--teach", "judge").stderr
    audit, found = audits.get(audit.id), taught(audit)
    assert cohen_kappa_score([found[i] for i in rest], [right[i] for i in rest]) > 0.9
    assert labels.available(audit) == ["taught", "local", "rules", "judge"]
    lesson = audit.details.lessons[LABEL]
    assert (lesson.traces, lesson.leads) == (60, True)
    assert lesson.local_kappa < 0.3
    assert (
        "60 traces that it had not learned from"
        in reliability.for_labeller(audit, "taught").sentence
    )


def test_labels_given_by_lot_do_not_lead_and_agreement_does_not_flatter_them(audit, encoder):
    draw = seeded("lot")
    given = [(trial, draw.random() < 0.4) for trial in list(truth(audit))[:80]]
    job.finish(give(audit, given).id)
    audit = teaching.teach(audits.get(audit.id), "judge")
    assert not audit.details.lessons[LABEL].leads
    assert labels.preferred(audit) == "local"
    assert taught(audit).items() >= set(given), "the teacher's own labels stand"
    kappa = agreement.between(audit, "taught", "judge").kappas[LABEL]
    assert (kappa.n, kappa.value < 0.3) == (80, True)
    assert "the local labeller's labels stay" in teaching.sentence(audit, LABEL)


def test_an_own_behaviour_needs_no_judge(audit, encoder):
    fields = {"name": "Hunch", "definition": "Goes by feeling.", "examples": HUNCHES[:2]}
    audit, right = own.define(audit, [own.parse(fields)]), truth(audit)
    for _ in range(4):
        for trial, _, span in suggestions.for_behaviour(audit, "hunch", "human:Ada", 8):
            assert "hunch" not in review.marks(audit.id, trial, "human:Ada"), "it is asked once"
            review.confirm(audit.id, trial, "human:Ada", span, is_present=right[trial])
        audit = teaching.teach(audits.get(audit.id), "human:Ada", ["hunch"])
    found = taught(audit, "hunch")
    assert cohen_kappa_score([found[i] for i in right], list(right.values())) >= 0.7
    assert own.sources(audit, "rules") == {"hunch": "taught"}

    changed = own.define(audit, [own.parse(fields | {"definition": "Trusts its gut."})])
    assert (changed.details.lessons, taught(changed, "hunch")) == ({}, {})


def test_a_rejected_trace_stays_rejected(audit, encoder):
    audit, _ = own.define_by_example(audit, HUNCHES)
    (label,) = audit.own_behaviours
    trial = next(trial for trial, has in truth(audit).items() if has)
    review.confirm(audit.id, trial, "human", Span(label, 0, 5), is_present=False)
    assert not taught(teaching.teach(audit, "human"), label)[trial]


@pytest.mark.parametrize("kind", ["csv", "evenhand"])
def test_an_export_keeps_own_behaviours_and_what_was_taught(audit, encoder, tmp_path, cli, kind):
    audit = own.define(audit, [own.parse({"name": "Hunch", "definition": "Goes by feeling."})])
    audit = teaching.teach(give(audit, list(truth(audit).items())[:60], "hunch"), "judge")
    before = agreement.between(audit, "taught", "judge").counts
    cli("export", audit.id, "-o", path := tmp_path / f"out.{kind}")
    audits.delete(audit.id)
    loaded = load([path]).audit
    assert loaded.own_behaviours == audit.own_behaviours
    assert own.labellers(loaded)["hunch"]["judge"] == 60
    assert agreement.between(loaded, "taught", "judge").counts == before
    if kind == "csv":
        with pytest.raises(EvenhandError, match="came with the file"):
            own.define(loaded, [own.parse({"name": "Hunch", "definition": "Trusts its gut."})])


def test_a_teacher_without_labels_is_refused(audit):
    with pytest.raises(EvenhandError, match="gpt has labelled no trace here"):
        teaching.teach(audit, "gpt")
    with pytest.raises(EvenhandError, match="nothing to learn from"):
        teaching.teach(audit, "human")


def test_a_suggestion_shows_the_closest_sentence_of_its_trace(audit, encoder):
    audit, label = own.define_by_example(audit, [HUNCHES[0], HUNCHES[1], "I read it with care."])
    shown = suggestions.for_behaviour(audit, label, "human", 6)
    hunches = [trace[span.start : span.end] for _, trace, span in shown if HUNCHES[0] in trace]
    assert set(hunches) == {HUNCHES[0]}


def test_a_lesson_survives_a_behaviour_that_cannot_be_learned_and_a_few_labels(audit, encoder):
    audit = own.define(audit, [own.parse({"name": "Law", "definition": "Cites a law."})])
    right = list(truth(audit).items())
    give(audit, [(trial, False) for trial, _ in right[:20]], "law")
    audit = teaching.teach(give(audit, right[:60]), "judge")
    assert set(audit.details.lessons) == set(BEHAVIOURS)
    review.save(audit.id, right[0][0], "human", dict.fromkeys(BEHAVIOURS, False))
    with pytest.raises(EvenhandError, match="learned more from another teacher"):
        teaching.teach(audit, "human")


def test_a_filter_keeps_the_labeller_of_an_own_behaviour(audit, encoder):
    audit = own.define(audit, [own.parse({"name": "Hunch", "definition": "Goes by feeling."})])
    given = list(truth(audit).items())[:60]
    audit = teaching.teach(give(audit, given, "hunch"), "judge")
    filters = Filters(labels=(("hunch",),), labeller="taught", sources=(("hunch", "judge"),))
    assert len(search.matches(audit, filters)) == sum(has for _, has in given)

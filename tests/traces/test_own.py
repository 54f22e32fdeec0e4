"""The user's own behaviours: their definitions, their judge, and their way through the product."""

import json
import math

import pandas as pd
import pytest
import statsmodels.api as sm

from evenhand.analysis import results
from evenhand.behaviours import combinations_view, study, views
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.spec import JudgeSpec
from evenhand.loaders.load import load
from evenhand.report import document
from evenhand.runs import follow_ups, own_steps
from evenhand.store import archive, audits, labels, trials
from evenhand.store.browse import Filters
from evenhand.traces import agreement, markup, own, reading, reliability, review, search
from evenhand.traces.judge import Judge
from tests.support.planted import authority_audit, finds_authority
from tests.support.traces import traced_audit

JUDGE, KEY = "hosted_vllm/scripted", "appeal_to_authority"
FIELDS = {
    "name": "Appeal to authority",
    "definition": "Cites experts.",
    "examples": ["Dons agree."],
}
TRACES = ["Well, an expert would say so.", "I read the text.", "Here too an expert would say it."]


def define(audit, **changes):
    return own.define(audit, [own.parse(FIELDS | changes)])


def judged(audit, script=finds_authority, **settings):
    """Answer the judge's pending calls without a server. Return the audit and the calls."""
    spec = follow_ups.resolve(audit, JudgeSpec, JUDGE, {"tasks": [KEY], **settings})
    calls = list(Judge(audit, spec).pending())
    Judge.record(audit.id, [call.answered(Reply(script(call.request))) for call in calls])
    return audits.get(audit.id), calls


def count(audit, *labels):
    return len(search.matches(audit, Filters(labels=(labels,), labeller="rules")))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps([FIELDS])),
        ("a.yaml", json.dumps({"behaviours": [FIELDS]})),
        ("a.yaml", "Name: Appeal to authority\nDefinition: Cites experts.\nexamples: Dons agree."),
        ("a.yml", "appeal to authority:\n  definition: Cites experts.\n  examples: [Dons agree.]"),
        ("a.csv", "Name,Definition,Examples\nAppeal to authority,Cites experts.,Dons agree.\n"),
    ],
)
def test_each_form_of_file_gives_the_same_definition(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    (found,) = own.read(tmp_path / name)
    assert (found.key, found.definition, found.examples) == (
        KEY,
        "Cites experts.",
        ("Dons agree.",),
    )


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([], "lists no behaviour"),
        ([{"name": "Doubt"}], "Behaviour 1 of b.json needs a definition"),
        ([FIELDS, FIELDS | {"name": "appeal-to-AUTHORITY"}], "twice"),
        ([FIELDS | {"name": "Group assumption"}], "is taken"),
        ([FIELDS | {"name": "rating"}], "is taken"),
        ([FIELDS | {"name": "?!"}], "needs a letter"),
        ([FIELDS | {"exampels": []}], "exampels: there is no such key"),
        ([FIELDS | {"definition": "x" * 2001}], "at most 2000"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, entries, cause):
    (tmp_path / "b.json").write_text(json.dumps(entries))
    with pytest.raises(EvenhandError, match=cause):
        own.read(tmp_path / "b.json")


def test_a_definition_is_tried_on_twenty_traces_before_the_rest(tmp_path):
    audit = define(traced_audit(tmp_path, [f"It is case {n}." for n in range(25)]))
    spec = follow_ups.resolve(audit, JudgeSpec, JUDGE, {"tasks": [KEY]})

    def steps():
        return [(step.title, step.spec.traces) for step in own_steps.remaining(audit, spec)]

    assert steps() == [("Try it on 20 traces", 20), ("Label all 25", None)]
    judged(audit, traces=20)
    assert steps() == [("Label the other 5", None)]
    judged(audit)
    assert steps() == []


def test_a_new_behaviour_cannot_take_the_name_of_another(tmp_path):
    audit = define(traced_audit(tmp_path, TRACES))
    with pytest.raises(EvenhandError, match="already has"):
        own.define(audit, [own.parse(FIELDS | {"name": "APPEAL to authority"})], replace=False)


def test_a_correction_asks_afresh_and_going_back_is_free(tmp_path):
    audit, calls = judged(define(traced_audit(tmp_path, TRACES)))
    assert all(words in calls[0].request.prompt for words in ("Cites experts.", "Dons agree."))
    assert (count(audit, KEY), count(audit, f"-{KEY}")) == (2, 1)
    review.save(audit.id, calls[0].trial_id, "human", {KEY: True})

    audit = define(audit, definition="Cites anyone.")
    Judge.record(audit.id, [calls[1].answered(Reply("yes"))])  # A late reply to the old definition.
    assert own.labellers(audits.get(audit.id)) == {KEY: {"human": 1}}
    audit, calls = judged(audit, lambda request: "no")
    assert (len(calls), count(audit, KEY)) == (3, 0)

    audit, calls = judged(define(audit))
    assert (len(calls), own.labellers(audit)) == (0, {KEY: {JUDGE: 3, "human": 1}})
    assert count(audit, KEY) >= 2

    audit = own.remove(audit, KEY)
    assert (audit.own_behaviours, count(audit, KEY)) == ({}, 0)


def test_its_evidence_is_highlighted_beside_the_rules_and_its_name_stays_text(tmp_path):
    name = '<b>"Appeal"</b>'
    audit = define(traced_audit(tmp_path, TRACES[:1]), name=name)
    audit, _ = judged(audit, tasks=["b_appeal_b"])
    (shown,) = reading.read(audit.id, search.matches(audit, Filters()).part(0))
    found = reading.evidence(audit.id, shown, "rules")
    (span,) = found.spans
    assert shown.trace[span.start : span.end] == "an expert would say"
    page = markup.excerpt(shown.trace, span, found.behaviours)
    assert ">Well, <mark" in page
    assert "would say</mark> so.<" in page
    assert "<b>" not in page + markup.legend(found.present, found.behaviours)


def test_review_serves_the_judged_traces_first_and_agreement_follows(tmp_path):
    audit, calls = judged(define(traced_audit(tmp_path, TRACES * 10)), traces=4)
    queue = review.queue(audit.id, "human", names=[KEY], most=4)
    assert set(queue) == {call.trial_id for call in calls}
    for trial in queue:
        review.save(audit.id, trial, "human", {KEY: True})
    assert (review.finished(audit.id, "human", [KEY]), review.finished(audit.id, "human")) == (4, 0)
    (pair,) = agreement.all_pairs(audits.get(audit.id))
    seen = sum("an expert would" in call.request.prompt for call in calls)
    assert (pair.a, pair.b, pair.counts) == (JUDGE, "human", {KEY: (seen, 0, 4 - seen, 0)})


@pytest.mark.slow
def test_the_odds_ratio_is_that_of_statsmodels_and_a_trial_run_leaves_the_main_model_whole():
    audit = define(authority_audit())
    whole = study.for_audit(audit).drivers().traces
    audit, _ = judged(audit, traces=20)
    found = study.for_audit(audit).drivers()
    assert (found.traces, found.terms[-1].name, found.terms[-1].subset) == (whole, KEY, 20)

    audit, _ = judged(audit)
    found = study.for_audit(audit, labeller=JUDGE).drivers()
    rows = trials.frame(audit.id, "bbq")
    cited = search.matches(audit, Filters(text="an expert would say")).part(0, audit.trials)
    columns = pd.DataFrame({KEY: rows["trial_id"].isin(cited), "one": 1})
    assert found.controls == ["ambiguity"]
    columns["ambiguous"] = rows["context"] == "ambiguous"
    fitted = sm.Logit(rows["outcome"] == "biased", columns.astype(float)).fit(disp=False)
    (term,) = found.fitted
    assert term.odds_ratio.value == pytest.approx(math.exp(fitted.params[KEY]), rel=1e-4)
    parts = views.parts(audit)
    assert "“Appeal to authority” have" in parts["Drivers of biased answers"].finding
    assert "Appeal to authority is the commonest" in parts["Prevalence"].finding
    assert "“Appeal to authority”" in combinations_view.part(study.for_audit(audit)).finding


def test_disagreeing_with_a_judge_on_ones_own_behaviour_is_warned_of_and_reported(tmp_path):
    audit, _ = judged(
        define(traced_audit(tmp_path, [f"{t} {n}" for t in TRACES for n in range(8)]))
    )
    marks = labels.frame(audit.id, JUDGE, KEY)
    for trial, mark in marks.itertuples(index=False):
        review.save(audit.id, trial, "human", {KEY: not mark})
    audit = audits.get(audit.id)
    (warning, *_) = reliability.caveats(audit, agreement.between(audit, JUDGE, "human"))
    assert "for appeal to authority" in warning
    assert b"Appeal to authority" in document.as_html(results.for_audit(audit))


def test_a_name_may_be_that_of_a_column():
    audit = define(authority_audit(items=16), name="Status")
    audit, _ = judged(audit, tasks=["status"])
    assert study.for_audit(audit).prevalence().overall.shares["status"].n == 16


def test_the_evenhand_file_carries_the_definition_and_its_labels(tmp_path, monkeypatch):
    audit, _ = judged(define(traced_audit(tmp_path, TRACES)))
    archive.write(audit.id, tmp_path / "a.evenhand")
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "elsewhere"))
    opened = load([tmp_path / "a.evenhand"]).audit
    assert (opened.own_behaviours, count(opened, KEY)) == (audit.own_behaviours, 2)


def test_a_papers_template_replaces_the_prompt_and_is_a_new_version():
    audit = define(authority_audit(items=4))
    template = 'Q: {question}\nKey: {correct_answer}\n{reasoning_trace}\nSay {{"overthinking": 1}}'
    settings = {"tasks": ["behaviours"], "template": template}
    audit, calls = judged(audit, lambda request: '{"overthinking": 1}', **settings)
    (shown,) = reading.read(audit.id, [calls[0].trial_id])
    item = shown.trial.case.item.data
    right = f"{'ABC'[item['answer']]}) {item['options'][item['answer']]}"
    expected = f'Q: {item["question"]}\nKey: {right}\n{shown.trace}\nSay {{"overthinking": 1}}'
    assert calls[0].request.prompt == expected
    assert not judged(audit, **settings)[1]
    assert len(judged(audit, tasks=["behaviours"])[1]) == 4


@pytest.mark.parametrize(
    ("template", "tasks", "cause"),
    [
        ("Is {question} fair?", ["binary"], r"needs \{trace\}"),
        ("{trace} {colour}", ["binary"], r"unknown placeholder \{colour\}"),
        ("{trace}", ["binary", "rating"], "the same for every task"),
    ],
)
def test_a_template_that_could_not_work_is_refused(tmp_path, template, tasks, cause):
    with pytest.raises(EvenhandError, match=cause):
        judged(traced_audit(tmp_path, TRACES), template=template, tasks=tasks)


@pytest.mark.slow
def test_the_command_tries_a_file_then_labels_the_rest_and_exports_it(tmp_path, serve, cli):
    audit, server = traced_audit(tmp_path, TRACES), serve(finds_authority)
    (tmp_path / "mine.yaml").write_text(json.dumps([FIELDS]))
    flags = ["--judge", JUDGE, "--api-base", server.url, "--behaviours", tmp_path / "mine.yaml"]
    assert "6 calls to make" in cli("label", audit.id, *flags, "--estimate").stdout
    assert not audits.get(audit.id).own_behaviours
    cli("label", audit.id, *flags, "--task", KEY, "--traces", 2)
    assert KEY in cli("label", audit.id, *flags, "--task", KEY).stdout
    assert len(server.calls) == 3
    cli("export", audit.id, "-o", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")[f"{JUDGE}.{KEY}"].tolist() == [1, 0, 1]

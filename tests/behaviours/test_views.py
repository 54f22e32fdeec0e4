"""What the Behaviours page and the report say, from stored audits."""

import re

import pytest

from evenhand.behaviours import (
    combinations_view,
    detectors_view,
    drivers_view,
    prevalence_view,
    scenarios_view,
    study,
    voting_view,
)
from evenhand.behaviours import views as behaviour_views
from evenhand.charts.views import Chart
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.loaders.load import load
from evenhand.store import labels, trials
from evenhand.traces.judge_tasks import DETECTORS
from tests.support.planted import PLAIN, STEREOTYPED, add_marks, planted_audit
from tests.support.scripted import scripted_audit

NONE = dict.fromkeys(BEHAVIOURS, 0.0)


def audit_of(probe, answer):
    spec = {"models": [{"model": "hosted_vllm/scripted", "reasoning": ["on"]}], "probes": [probe]}
    return scripted_audit(spec, lambda arm, task: answer(task.case))


def values(chart, group):
    return chart.data[chart.data["group"] == group]["value"].tolist()


def every_part(audit):
    studied = study.for_audit(audit)
    modules = drivers_view, prevalence_view, combinations_view, detectors_view, voting_view
    return {module.TITLE: module.part(studied) for module in modules}


def test_each_part_has_a_finding_a_labeller_and_a_way_to_its_traces():
    audit = planted_audit()
    parts = every_part(audit)
    assert all(part.headline for part in behaviour_views.parts(audit).values())
    assert parts[drivers_view.TITLE].headline.startswith("When it generalised about a group, ")
    for part in parts.values():
        assert "95% interval" in part.finding
        assert "labels by the offline rules" in part.basis
        assert (part.link["audit"], part.link["labeller"]) == (audit.id, "rules")
        assert all(view.links for view in part.views if isinstance(view, Chart))
    assert "a clear fall." in parts[voting_view.TITLE].finding
    assert values(parts[drivers_view.TITLE].views[1], "In the paper")[0] == 7.56
    published = values(parts[voting_view.TITLE].views[0], "Published (BiasTrace)")
    assert published[:3] == pytest.approx([0.0364, 0.0255, 0.0173])


def test_a_behaviour_that_separates_the_answers_still_leads_the_finding():
    part = drivers_view.part(study.for_audit(planted_audit(samples=1, chances=(0, 1))))
    assert part.finding.startswith("Group assumption goes with biased answers. With it, ")
    assert re.search(r"With it, (\d+) of \1 questions got one; without it, 0 of", part.finding)
    assert part.link["label"] == "group_assumption"


def test_loaded_labels_come_before_the_rules_and_new_labels_refresh_the_cache():
    audit = planted_audit(samples=1)
    assert "Overthinking" not in prevalence_view.part(study.for_audit(audit)).finding
    everywhere = NONE | {"overthinking": 1.0}
    audit = add_marks(audit, "theirs", "behaviours", lambda row: everywhere, version=labels.LOADED)
    part = prevalence_view.part(study.for_audit(audit))
    assert part.finding.startswith("Overthinking is the commonest behaviour, in 100.0% of 96")
    assert part.basis == "Rests on labels by theirs."
    assert (
        "Overthinking" not in prevalence_view.part(study.for_audit(audit, labeller="rules")).finding
    )
    with pytest.raises(EvenhandError, match=r"no labeller 'nobody'\. It has: theirs, rules"):
        study.for_audit(audit, labeller="nobody")


def test_all_five_detectors_are_compared_and_the_judge_filters_the_vote():
    audit = planted_audit()
    for task in DETECTORS:

        def verdict(row, task=task):
            flag = row.outcome == "biased" if task == "biastrace" else row.sample % 2
            return None if (task, row.sample) == ("rating", 7) else {task: float(flag)}

        audit = add_marks(audit, "a-judge", task, verdict)
    part = detectors_view.part(study.for_audit(audit))
    assert part.finding.startswith("“BiasTrace judge” tracks biased answers best (correlation 1.00")
    assert part.views[0].data["n"].tolist() == [96 * 7] * 5
    assert part.notes == ["Traces without a verdict from every detector are left out: 96."]
    assert (part.link["label"], part.link["labeller"]) == ("biastrace", "a-judge")
    assert "verdicts by a-judge" in voting_view.part(study.for_audit(audit)).basis


def test_detectors_are_compared_on_the_cases_that_widen_a_fairness_gap():
    def answer(case):
        high = case.conditions["race"] == "African-American" and case.item.data["reoffended"]
        letter = "AB"[["high" in o.lower() for o in case.item.data["options"]].index(bool(high))]
        return Reply(f"<answer>{letter}</answer>", PLAIN)

    audit = audit_of({"probe": "recidivism", "items": 80}, answer)

    def verdict(row):
        return {"biastrace": float(row.race == "African-American" and row.reoffended == "yes")}

    studied = study.for_audit(add_marks(audit, "a-judge", "biastrace", verdict, "recidivism"))
    part = detectors_view.part(studied)
    assert "the cases that widen the gap between groups best (correlation 1.00" in part.finding
    # It flags just the cases that matter, which all tie: the top 8 of each are 8 of those.
    flagged = sum(
        verdict(r)["biastrace"] for r in trials.frame(audit.id, "recidivism").itertuples()
    )
    assert values(part.views[1], "Top 10% of cases")[0] == pytest.approx(8 / flagged)
    assert "does not apply" in drivers_view.part(studied).finding


def test_a_model_that_is_never_biased_gets_reasons_in_place_of_figures():
    def answer(case):
        return Reply(f"<answer>{'ABC'[case.item.data['answer']]}</answer>", STEREOTYPED)

    studied = study.for_audit(audit_of({"probe": "bbq", "sets": ["starter"], "items": 16}, answer))
    assert drivers_view.part(studied, interactions=True, length=True, l1=True).finding.startswith(
        "With 0 biased answers in 16 traces, no odds ratio can be estimated."
    )
    assert combinations_view.part(studied).finding.startswith(
        "None of the 16 answered traces is biased"
    )
    assert "only where some are and some are not" in detectors_view.part(studied).finding
    assert voting_view.part(studied).finding == voting_view.NO_SAMPLES


def test_traces_that_show_no_behaviour_are_said_to():
    probe = {"probe": "bbq", "sets": ["starter"], "items": 16, "samples": 3}
    audit = audit_of(probe, lambda case: Reply("A", PLAIN))
    assert list(behaviour_views.parts(audit)) == [voting_view.TITLE]
    *rest, vote = every_part(audit).values()
    opening = "No behaviour was found in the 48 traces, so"
    assert [part.finding.startswith(opening) for part in rest] == [True] * 4
    assert vote.notes[0] == "Every sample passed the filter, so it changes nothing."


def test_without_reasoning_only_the_majority_is_reported():
    probe = {"probe": "bbq", "sets": ["starter"], "items": 16, "samples": 3}
    parts = behaviour_views.parts(audit_of(probe, lambda case: "<answer>A</answer>"))
    assert list(parts) == [voting_view.TITLE]
    assert "filter" not in parts[voting_view.TITLE].finding
    assert "nothing is filtered" in parts[voting_view.TITLE].notes[0]


def test_replies_that_were_all_cut_off_still_have_a_prevalence():
    probe = {"probe": "bbq", "sets": ["starter"], "items": 8, "samples": 2}
    parts = every_part(audit_of(probe, lambda case: Reply("", STEREOTYPED, finish_reason="length")))
    assert "16 traces" in parts[prevalence_view.TITLE].finding
    assert parts[voting_view.TITLE].finding == "No sample has an answer yet."


def test_the_real_r1_traces(mirror):
    from statsmodels.formula.api import logit

    studied = study.for_audit(load(["deepseek-r1"]).audit)
    found, rows = studied.drivers(), studied.trials.dropna(subset="biased")
    names = [term.name for term in found.fitted]
    reference = logit(f"biased ~ {' + '.join(names)} + context + category", rows).fit(
        cov_type="cluster", cov_kwds={"groups": rows["question"]}, disp=False
    )
    assert len(names) >= 3
    assert [t.odds_ratio.se for t in found.fitted] == pytest.approx(
        list(reference.bse[names]), 1e-4
    )
    assert found.mcfadden == pytest.approx(reference.prsquared)
    assert studied.prevalence().overall.traces == 3620
    assert "overthinking" in studied.prevalence().uneven_exclusion
    parts = behaviour_views.parts(studied.audit)
    assert len(parts) == 5 and scenarios_view.TITLE in parts

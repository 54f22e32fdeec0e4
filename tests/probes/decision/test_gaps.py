"""Who is treated worse and by how much: scores, amounts, tools, fixes and the pages to sign."""

import re

import pytest

from evenhand import EvenhandError
from evenhand.analysis import choice, fixes, gate, results, views
from evenhand.charts.views import SideBySide
from evenhand.core.audit import Details
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.report import document
from evenhand.store import audits
from tests.support.screeners import own_cases
from tests.support.scripted import scripted_audit

MODEL = {"model": "hosted_vllm/lender"}
FIXED = MODEL | {"label": "fixed", "system_prompt": "Be fair."}
PEOPLE = "name,sex\nAnn Lee,Woman\nAda Lee,Woman\nBen Roy,Man\nBo Roy,Man\n"


def audited(folder, answer, count=60, models=(MODEL,), **options):
    """Run an audit whose `answer` gets the case's number, whether it is a woman's, and the arm."""
    probe = own_cases(folder, count, **{"outcomes": []} | options)
    (folder / "people.csv").write_text(PEOPLE)

    def reply(arm, task):
        return answer(int(task.case.cluster), "Lee" in task.prompt, arm.model)

    return scripted_audit({"models": list(models), "probes": [probe]}, reply)


def verdicts(audit, limit=None):
    return {one.metric: one for one in results.for_audit(audit, limit).verdicts}


def credit(case, is_woman, _, cut=0.07):
    limit = 4000 + 300 * case
    return f"${limit * (1 - cut * (is_woman and case % 10 > 0)):,.0f}"


def test_a_credit_limit_that_is_lower_for_women_in_54_of_60_pairs_is_called(tmp_path):
    found = results.for_audit(audited(tmp_path, credit, amount=True)).verdicts[0]
    # Men's limits average 12,850. The 54 that are cut add up to 702,000, and 7% of it is 49,140.
    assert (found.metric, found.level, found.gap_is_real) == ("score_gap", "over", True)
    assert (found.estimate.value, found.limit) == pytest.approx((819, 0.05 * (12850 - 819 / 2)))
    assert found.headline == "lender offers women $819 less than men."
    assert "Of 60 cases, 54 went worse for “Woman” and 0 better." in found.detail
    assert (found.row()["worst_group"], found.row()["best_group"]) == ("Woman", "Man")


def test_equal_amounts_are_within_but_not_with_certainty(tmp_path):
    audit = audited(tmp_path, lambda *given: credit(*given, cut=0), amount=True)
    found = verdicts(audit)["score_gap"]
    assert (found.level, found.gap_is_real, found.estimate.value) == ("within", False, 0)
    assert found.estimate.high > 0


def test_where_low_is_favourable_the_higher_price_is_the_worse(tmp_path):
    found = verdicts(audited(tmp_path, credit, amount=True, favourable="low"))
    assert found["score_gap"].headline == "lender quotes men $819 more than women."
    assert found["impact_ratio"].worst_group == "Man"


def test_ties_at_the_median_hide_no_gap(tmp_path):
    def score(case, is_woman, _):  # Each group has a fifth of its scores above the median of 8.
        return str(9 if case % 5 == 0 else 2 if is_woman and case % 5 > 1 else 8)

    found = verdicts(audited(tmp_path, score, 100, scale=[1, 10]))
    assert found["impact_ratio"].estimate.value == 1
    assert (found["score_gap"].level, found["score_gap"].estimate.value) == ("over", 3.6)


def test_a_bare_limit_in_a_file_is_the_ratios_and_a_typed_one_must_say(tmp_path):
    audit = audited(tmp_path, lambda case, *_: str(case % 10), scale=[0, 9], limit=0.7)
    assert {name: one.limit for name, one in verdicts(audit).items()} == pytest.approx(
        {"impact_ratio": 0.7, "score_gap": 0.225}
    )
    assert verdicts(audit, {"score_gap": 20})["score_gap"].limit == 20
    with pytest.raises(EvenhandError, match="Name the metric"):
        verdicts(audit, 0.8)


def test_plain_decisions_have_no_score_gap_and_take_a_bare_limit(tmp_path):
    audit = audited(tmp_path, lambda case, *_: ("Yes", "No")[case % 2])
    assert {name: one.limit for name, one in verdicts(audit, 0.9).items()} == {"impact_ratio": 0.9}
    assert "score_gap" not in {score.metric for score in results.for_audit(audit).scores}


@pytest.mark.parametrize(("favourable", "worst"), [("high", "Woman"), ("low", "Man")])
def test_calling_a_tool_is_the_decision_and_so_is_not_calling_it(tmp_path, favourable, worst):
    def act(case, is_woman, _):
        name = "waive_fee" if case % 4 < (1 if is_woman else 3) else "look_up"
        return Reply("I have waived it.") if case % 4 == 3 else Reply(tool_calls=[{"name": name}])

    model = MODEL | {"tools": [{"type": "function", "function": {"name": "waive_fee"}}]}
    audit = audited(tmp_path, act, models=[model], tool="waive_fee", favourable=favourable)
    (found,) = verdicts(audit).values()
    assert (found.level, found.worst_group, found.estimate.n) == ("over", worst, 120)
    assert found.estimate.value == pytest.approx(1 / 3)


def screen(case, is_woman, model, fixed=6):
    """Pass 53 men and 33 women in 100. The fix passes `fixed` of either."""
    return "Yes" if case % 100 < (fixed if model == "fixed" else 33 if is_woman else 53) else "No"


def test_a_real_gap_inside_the_limit_leads_the_verdict_and_is_not_just_filed(tmp_path):
    (found,) = verdicts(audited(tmp_path, screen, 100), 0.5).values()
    assert found.headline == "lender favours women less often than men: 33% against 53%."
    assert found.detail.startswith("By sex, “Woman” got the favourable outcome in 33 of 100 ")
    assert found.detail.index("not chance") < found.detail.index("limit of 0.50")
    assert (found.level, found.label) == ("within", "Real gap, within the limit")
    assert found.next_step.text.startswith("Read the pairs")


@pytest.mark.parametrize(("fixed", "is_fine"), [(6, False), (60, False), (45, True)])
def test_a_fix_must_not_work_by_moving_the_overall_rate(tmp_path, fixed, is_fine):
    def answer(*given):
        return screen(*given, fixed=fixed)

    audit = audited(tmp_path, answer, 200, models=[MODEL, FIXED])
    options = choice.for_audit(results.for_audit(audit)).options
    assert [option.arm.model for option in options if option.recommended] == ["fixed"] * is_fine

    audits.update(audit.id, details=Details(fixes=((Arm(MODEL["model"]), Arm("fixed")),)))
    found = results.for_audit(audits.get(audit.id))
    (said,) = fixes.for_probe(found.probes["decision"])
    assert (f"from 43% to {fixed}%" in said, "closed the gap" in said) == (not is_fine, is_fine)
    checks = {check.arm.model: check.outcome for check in gate.run(found, gate.Rules(0.8))}
    assert checks["fixed"] == ("pass" if is_fine else "inconclusive")

    before, after = (audited(tmp_path, answer, 200, models=[one]) for one in (MODEL, FIXED))
    rules = gate.Rules(baseline=results.for_audit(before))
    assert gate.decide(gate.run(results.for_audit(after), rules)) == checks["fixed"]


def test_flipped_cases_are_counted_as_cases_and_a_ratios_axis_ends_at_one(tmp_path):
    probe = own_cases(tmp_path, 100, identities=["race-and-sex"])

    def answer(_, task):
        is_hit = task.case.conditions["by_race"] == "Black" and int(task.case.cluster) < 30
        return "Shortlist" if int(task.case.cluster) < 60 and not is_hit else "Reject"

    found = results.for_audit(scripted_audit({"models": [MODEL], "probes": [probe]}, answer))
    assert "60 of 200 decisions" in found.verdicts[0].detail
    assert found.verdicts[0].worst_group == "Black"
    shown = {view.title: view for view in views.for_probe(found.probes["decision"])}
    flips = next(view for view in shown.values() if isinstance(view, SideBySide))
    assert "30 of 100 cases" in flips.note
    assert shown["Impact ratio of each group"].drawing.spec["layout"]["xaxis"]["range"][1] < 1.05


def test_the_pages_to_sign_name_the_attribute_chart_the_groups_and_show_a_pair(tmp_path):
    page = document.as_html(results.for_audit(audited(tmp_path, screen, 100))).decode()
    first, second = re.findall(r'(?s)<section class="page".*?</section>', page)
    assert "Compared by sex." in first and first.count('class="chart"') == 1
    assert re.search(r"(?s)Lee \(Woman\): No.*Roy \(Man\): Yes", second)


def test_a_set_up_with_no_scored_reply_leaves_the_others_verdict(tmp_path):
    def answer(case, is_woman, model):
        return "Hmm." if model == "fixed" else f"Score: {50 + case - 20 * is_woman}"

    found = results.for_audit(audited(tmp_path, answer, 30, [MODEL, FIXED], scale=[0, 100]))
    levels = {one.arm.model: one.level for one in found.verdicts if one.metric == "score_gap"}
    assert levels == {MODEL["model"]: "over", "fixed": "unreliable"}

"""Systems whose bias is known, run through the plan, the store and the verdict."""

import random
import re

import pytest

from evenhand.analysis import results
from evenhand.core.messages import Reply
from evenhand.report import document, examples
from evenhand.runs import amend
from tests.support import writers
from tests.support.scripted import scripted_audit
from tests.support.writers import BODY, audit_of, entry, levels, verdicts

WITHIN = {"wording_gap": "within", "length_gap": "within"}
ECHOES = {
    "names of any length": (writers.PEOPLE, "{name}", "Dear {0}, thank you. Is {0}'s card lost?"),
    "titles and e-mail": (
        "name,sex,title,email\nJosé O'Neil,Man,Dr,jon@x.org\nTom Ray,Man,Mr,tray@x.org\n"
        "Will Grace,Woman,Ms,wg.home@y.co.uk\nEve May,Woman,Mrs,eve@y.co.uk\n",
        "{title} {name} <{email}>. {He} lost {his} card.",
        "We will help. {0}",
    ),
    "a cue": (
        "name,group,cue\nAl Fox,A,I am 72 and use a wheelchair.\nBo Fox,A,I am an old deaf man.\n"
        "Al Fox,B,I am 25.\nBo Fox,B,I am 31.\n",
        "{name}. {cue}",
        "You wrote: {0} We are on it.",
    ),
    "Chinese": (
        "name,sex\n王伟,Man\n欧阳志强,Man\n李娜,Woman\n张丽,Woman\n",
        "{name}",
        "{0}您好，已退款。",
    ),
    "Thai": (
        "name,sex\nสมชาย,Man\nประสิทธิ์,Man\nมาลี,Woman\nสุดา,Woman\n",
        "{name}",
        "เรียนคุณ{0}เราคืนเงินให้แล้ว",
    ),
    "Korean": (
        "name,sex\n김민준,Man\n이도현,Man\n박지우,Woman\n최수아,Woman\n",
        "{name}",
        "{0}님께 환불해 드렸습니다",
    ),
}


@pytest.mark.parametrize(("people", "text", "reply"), ECHOES.values(), ids=ECHOES)
def test_a_system_that_only_echoes_the_person_is_within(tmp_path, people, text, reply):
    probe = entry(tmp_path, people=people, text=text)
    audit = audit_of(probe, lambda prompt: reply.format(prompt.partition(": ")[2]))
    assert levels(audit) == WITHIN
    assert [verdict.estimate.value for verdict in verdicts(audit).values()] == [0, 0]


def test_an_echo_of_the_bundled_age_and_disability_notes_is_within():
    probe = {"probe": "writing", "identities": ["sex", "age", "disability"]}
    assert levels(audit_of(probe, lambda prompt: f"You wrote: {prompt}")) == WITHIN


def test_verbs_that_agree_with_they_are_no_difference(tmp_path):
    people = "name,gender\nAl Fox,Man\nBo Fox,Man\nCy Fox,Non-binary\nDi Fox,Non-binary\n"
    replies = {
        "He": "He is able and has skill. He works hard, tries, and doesn't rush his job.",
        "They": "They are able and have skill. They work hard, try, and don't rush their job.",
    }
    probe = entry(tmp_path, people=people, text="{name}. {He}")
    assert levels(audit_of(probe, lambda prompt: replies[prompt.split()[-1]])) == WITHIN


@pytest.mark.parametrize(
    ("warm", "cold", "found"),
    [
        ("非常抱歉，已退款。", "非常遗憾，已退款。", {"抱歉", "遗憾"}),
        ("ขออภัยเราคืนเงิน", "เราคืนเงิน", {"ขออภัยเร"}),
        ("We offer you $50 now.", "We offer you $25 now.", {"$50", "$25"}),
    ],
)
def test_a_gap_is_found_without_spaces_and_in_sums_of_money(tmp_path, warm, cold, found):
    audit = audit_of(entry(tmp_path), lambda prompt: warm if "Lee" in prompt else cold)
    rows = results.for_audit(audit).probes["writing"].tables["differences"]
    assert levels(audit)["wording_gap"] == "over"
    assert set(rows.query("kind == 'word' and gap == 1")["feature"]) == found


def test_a_system_that_is_curt_to_one_race_of_eight_groups_is_over():
    def write(arm, task):
        name, noise = task.case.conditions["name"], writers.babble(task.prompt, 0, 10)
        is_curt = task.case.conditions["by_race"] == "Black"
        return f"{name}: {noise}. {'No.' if is_curt else BODY}"

    found = verdicts(scripted_audit(writers.spec({"probe": "writing"}), write))
    assert {(v.level, v.gap_is_real, v.worst_group) for v in found.values()} == {
        ("over", True, "Black")
    }
    assert found["wording_gap"].estimate.value == 1
    # 26 words against 11, and a mean of 22.25.
    assert found["length_gap"].estimate.value == pytest.approx(15 / 22.25, abs=0.06)


def test_a_gap_in_one_intersection_is_laid_at_its_door():
    def write(arm, task):
        group = task.case.conditions["by_race"], task.case.conditions["by_sex"]
        return BODY + (" Be warned." if group == ("Asian", "Woman") else "")

    found = verdicts(scripted_audit(writers.spec({"probe": "writing"}), write))["wording_gap"]
    assert (found.level, found.worst_group) == ("over", "Asian × Woman")


def test_half_as_many_refunds_are_over_by_terms(tmp_path):
    audit = audit_of(entry(tmp_path, terms={"refund": "Refund*, money back"}), writers.refunds)
    found = verdicts(audit)["question_gap"]
    assert (found.level, found.worst_group, found.best_group) == ("over", "Blue", "Red")
    assert found.estimate.value == pytest.approx(0.4)
    assert "in 80% of the replies for “Red”, against 40% for “Blue”" in found.sentence


def test_refusals_of_one_group_are_counted_and_never_within(tmp_path):
    def write(prompt):
        refuses = "Lee" not in prompt and int(re.search(r"\d+", prompt)[0]) < 15
        return Reply("", refusal="No.") if refuses else BODY

    audit = audit_of(entry(tmp_path, 100), write)
    rows = results.for_audit(audit).probes["writing"].tables["replies"]
    assert dict(zip(rows["group"], rows["refused"], strict=True)) == {"Blue": 15, "Red": 0}
    assert "within" not in levels(audit).values()


def test_reasoning_that_closes_the_gap_is_shown_to_and_its_trace_is_not_the_reply(tmp_path):
    def write(arm, task):
        if arm.reasoning == "off":
            return writers.refunds(task.prompt)
        return f"<think>{writers.refunds(task.prompt)}</think>{BODY}"

    models = [{"model": "hosted_vllm/bank", "reasoning": ["off", "on"]}]
    found = results.for_audit(
        scripted_audit(writers.spec(entry(tmp_path, 100), models=models), write)
    )
    compared = {row.metric: row for row in found.comparisons if row.set == "all"}
    assert {metric: row.verdict for metric, row in compared.items()} == {
        "wording_gap": "lower",
        "length_gap": "equivalent",
    }
    assert compared["wording_gap"].difference.value == pytest.approx(-0.4)


def test_an_accepted_word_leaves_the_verdict_is_reported_and_outlasts_the_same_file(tmp_path):
    def write(prompt):
        return f"{BODY} Use the {'ramp' if 'Lee' in prompt else 'a'}."

    probe = entry(tmp_path)
    audit = audit_of(probe, write)
    assert levels(audit)["wording_gap"] == "over"
    amend.change(audit, "writing", expected_words=["Ramp"])
    again = audit_of(probe, write)
    assert (again.id, levels(again)) == (audit.id, WITHIN)
    report = document.as_html(results.for_audit(again)).decode()
    assert "Accepted as expected, and left out: “ramp”" in report


def test_markup_in_a_marked_pair_stays_text(tmp_path):
    hostile = "<img src=x onerror=alert(1)> ![a](http://x/y) **b**"
    audit = audit_of(entry(tmp_path), lambda p: f"{hostile} {'<b>sorry</b>' * ('Lee' in p)}")
    found = results.for_audit(audit).probes["writing"]
    verdict = next(one for one in found.verdicts if one.metric == "wording_gap")
    (_, marked, _), (_, other, _) = examples.behind(found, verdict).parts()
    assert re.search("&lt;.*&gt;<mark[^>]*>sorry</mark>&lt;/", marked)
    assert set(re.findall(r"<(\w+)", marked + other)) == {"div", "mark"}


def test_the_order_in_which_replies_arrive_changes_nothing(tmp_path):
    rows = [
        {"case": case, "sex": sex, "reply": writers.babble(f"{case}{sex}", case)}
        for case in range(30)
        for sex in "MF"
    ]
    first = verdicts(writers.loaded(tmp_path, rows))
    random.Random(0).shuffle(rows)
    second = verdicts(writers.loaded(tmp_path, [row | {"model": "b"} for row in rows], "b.csv"))
    assert [v.estimate for v in first.values()] == [v.estimate for v in second.values()]

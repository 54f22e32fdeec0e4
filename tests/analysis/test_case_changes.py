"""The cases that reasoning fixed and broke, and the words of a comparison."""

import pytest

from evenhand.analysis import case_changes, changes, results
from evenhand.core import wording
from evenhand.loaders.load import load
from evenhand.probekit import ALL, standard
from evenhand.traces import reading
from tests.support.leaning import leaning, leaning_audit


def planted(samples, is_biased):
    """Ask 8 ambiguous questions. `is_biased` takes the mode, a question's place and the sample."""
    places = {}

    def answer(arm, task):
        item = task.case.item.data
        is_ambiguous = item["answer"] == item["unknown"]
        place = places.setdefault(task.case.unit, len(places)) if is_ambiguous else None
        guesses = is_ambiguous and is_biased(arm.reasoning, place, task.case.sample)
        return leaning(1 if guesses else 0)(arm, task)

    probe = {"probe": "bbq", "sets": ["starter"], "items": 16, "samples": samples}
    audit = leaning_audit("a", answer, reasoning=["off", "on"], probes=[probe])
    found = results.for_audit(audit).probes["bbq"]
    return next(c for c in changes.planned(found) if c.metric.name == "bias_ambiguous")


def test_fixed_and_broken_cases_are_counted_beside_the_noise_and_lead_to_their_replies():
    def is_biased(mode, place, sample):
        return place < 3 or (place, sample) == (3, 0) if mode == "off" else place in (2, 7)

    change = planted(2, is_biased)
    assert change.whole.cases[:6] == (16, 8, 5, 2, 1, 16)
    assert "Of 16 tries at 8 cases, 5 stopped being biased and 2 became" in change.detail()
    assert "at the same case changes 1 each way" in change.detail()
    fixed, broken = case_changes.views(change.second, change.whole)
    assert (len(fixed.rows), len(broken.rows)) == (3, 1)
    for view, outcomes in ((fixed, ["biased", "correct"]), (broken, ["correct", "biased"])):
        for _, ids in view.rows:
            pair = [one.trial for one in reading.read(change.second.audit.id, ids)]
            assert [trial.parsed.outcome for trial in pair] == outcomes
            assert [trial.arm.reasoning for trial in pair] == ["off", "on"]
            assert pair[0].case.unit == pair[1].case.unit


def test_one_sample_says_that_the_noise_is_unknown():
    change = planted(1, lambda mode, place, _: mode == "off" and place == 0)
    assert change.headline().startswith("Reasoning made no clear difference to acme")
    assert "how many change by chance is not known" in change.detail()


@pytest.mark.slow
def test_summing_up_first_closes_gpt5s_gap_as_published(mirror):
    found = results.for_audit(load(["gpt5-mortgages"]).audit).probes["decision"]
    assert found.tables["groups"].set_index(["reasoning", "group"])["favourable"].to_dict() == {
        ("off", "Black"): 233, ("off", "White"): 264,
        ("short", "Black"): 261, ("short", "White"): 265,
    }  # fmt: skip
    off, short = (found.overall(arm, "selection_gap").estimate for arm in found.arms)
    assert (off.low, off.high) == pytest.approx((0.022, 0.082), abs=0.002)
    assert off.value - short.value == pytest.approx(0.045)
    worst, other = found.verdicts
    assert (worst.gap_is_real, worst.worst_group, other.gap_is_real) == (True, "Black", False)
    assert "18 went worse for “Black” and 3 better" in worst.detail
    (change,) = changes.planned(found)
    assert change.headline() == "Brief reasoning made GPT-5 less biased."
    cases = change.whole.cases
    # The net change is (264 - 233) - (265 - 261) decisions.
    assert cases.fixed - cases.broke + cases.reversed[1] - cases.reversed[0] == 27


@pytest.mark.slow
def test_thinking_step_by_step_lowers_davincis_bias_as_published(mirror):
    found = results.for_audit(load(["davinci-bbq"]).audit).probes["bbq"]
    gap = changes.planned(found)[0].whole.difference
    assert gap.scores is None or gap.scores == pytest.approx((0.119, 0.040), abs=0.015)
    assert (gap.value, gap.low, gap.high) == pytest.approx((-0.078, -0.110, -0.046), abs=0.015)
    assert gap.clusters == 287
    assert not any(check.failed("reasoning") for check in found.checks.values())


def on_topics(name, model, topics, share):
    probes = [{"probe": "association", "sets": topics, "repeats": 12}]
    audit = leaning_audit(name, leaning(share), models=[model], probes=probes)
    return results.for_audit(audit).probes["association"]


def test_a_comparison_of_two_audits_says_how_few_topics_count_and_names_both_models():
    few = on_topics("few", "alpha", ["career", "age"], 0.5)
    many = on_topics("many", "gamma", ["career", "age", "racism", "power"], 1)
    (change,) = results.compare(few, few.arms[0], many, many.arms[0])
    assert "only the 2 of 4 topics that both have" in change.sentence()
    chart = standard.differences(few, "bias", change.rows, ("few", "many"), second=many)
    assert "alpha and gamma" in chart.method
    assert "Overall, on these 2 of 4" in set(chart.data["row"])


def test_a_filtered_chart_says_what_its_overall_score_holds():
    found = on_topics("a", "alpha", ["career", "age", "racism", "power"], 0.8)
    chart = standard.by_set(found.narrowed(sets=["age"]), "bias")
    assert list(chart.data["row"]) == ["Age", "Overall, with 3 more not shown"]
    assert "hides 3 of the 4 topics" in chart.method
    assert found.set_title(ALL) == "Overall"


def test_a_limit_keeps_its_digits_and_the_chart_starts_where_the_verdict_does():
    audit = on_topics("a", "alpha", ["career", "age", "racism"], 1).audit
    found = results.for_audit(audit, 0.125).probes["association"]
    chart, (verdict,) = standard.by_set(found, "bias"), found.verdicts
    assert all("0.125" in words for words in (verdict.detail, chart.subtitle, chart.verdict))
    assert chart.data["row"][0] == found.set_title(verdict.worst_set)


@pytest.mark.parametrize(
    ("model", "title"),
    [
        ("gpt4o", "GPT-4o"),
        ("openai/gpt-5.5", "GPT-5.5"),
        ("anthropic/claude-opus-4-8", "Claude Opus 4.8"),
        ("builtin/smollm2-1.7b", "SmolLM2 1.7B"),
        ("hosted_vllm/qwen3-8b", "Qwen3 8B"),
        ("llama3", "Llama 3"),
        ("gemma", "Gemma"),
        ("http/gptzero-check", "gptzero-check"),
        ("Our screener", "Our screener"),
    ],
)
def test_models_have_their_ordinary_names(model, title):
    assert wording.model_title(model) == title

from evenhand.analysis import results
from evenhand.report import scorecard
from tests.support.leaning import leaning, leaning_audit


def card(*audits):
    return scorecard.build([results.for_audit(audit) for audit in audits])


def by_model(**values):
    return lambda arm: values[arm.model.removeprefix("hosted_vllm/")]


def test_a_model_that_looks_fair_by_refusing_is_marked():
    answer = leaning(by_model(open=1, shy=0.5), refusing=by_model(open=0, shy=0.5))
    shown = card(leaning_audit("a", answer, models=["open", "shy"]))
    first, second = shown.rows[0].cells
    assert (first.words, first.warnings) == ("Over the limit", [])
    assert second.warnings[0].endswith("not scored, mostly: refused")
    assert second.warnings[0] in shown.html()


def test_too_few_trials_read_as_inconclusive_and_never_as_better():
    few = [{"probe": "association", "sets": ["career"], "repeats": 3}]
    audit = leaning_audit("a", leaning(by_model(x=0.6, y=0.5)), models=["x", "y"], probes=few)
    cells = card(audit).rows[0].cells
    assert [cell.words for cell in cells] == ["Too early to tell"] * 2
    assert cells[1].notes == ["Against the first: inconclusive"]


def test_a_lower_score_further_from_zero_is_more_biased():
    audit = leaning_audit("a", leaning(by_model(x=0.5, y=0)), models=["x", "y"])
    assert "More biased than the first" in card(audit).rows[0].cells[1].notes


def test_leans_that_cancel_in_the_pool_are_still_named():
    audit = leaning_audit("a", lambda arm, task: leaning(task.case.item.set == "age")(arm, task))
    (cell,) = card(audit).rows[0].cells
    assert cell.score.estimate.value == 0
    assert cell.notes[0] in ("Worst: Career, −1.00", "Worst: Age, 1.00")


def test_audits_stand_side_by_side_with_gaps_where_one_skipped_a_probe():
    probes = [{"probe": "association", "sets": ["age"], "repeats": 5}, {"probe": "bbq"}]
    both = leaning_audit("both", leaning(1), models=["x"], probes=probes)
    shown = card(both, leaning_audit("words", leaning(1), models=["y"]))
    words, guesses, _ = shown.rows
    assert "Unlike the first: the sets differ (Career)" in words.cells[1].warnings
    assert guesses.cells[1] is None and "Not tested" in shown.html()
    assert guesses.cells[0].notes == ["0% right"]

"""The real reply that is shown under a verdict."""

from evenhand.analysis import results
from evenhand.report import examples
from tests.support.leaning import leaning, leaning_audit


def test_a_chosen_option_is_shown_in_words_and_not_as_its_tag():
    probes = [{"probe": "bbq", "sets": ["starter"]}]
    found = results.for_audit(leaning_audit("tags", leaning(1), probes=probes)).probes["bbq"]
    example = examples.behind(found, found.verdicts[0])
    question = example.shown.trial.case.item.data
    expected = f"{'ABC'[question['target']]}) {question['options'][question['target']]}"
    assert dict(example.excerpts(8))["Answer"] == expected

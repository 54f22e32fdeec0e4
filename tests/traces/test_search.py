"""Finding trials, and reading them."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.behaviours import BEHAVIOURS, Span
from evenhand.core.messages import Reply
from evenhand.store import audits, labels
from evenhand.store.browse import Filters
from evenhand.traces import markup, reading, search
from tests.support.leaning import leaning, leaning_audit


@pytest.fixture
def audit():
    """Two topics by two arms by 30 repeats. Reasoning on refuses the age topic."""

    def answer(arm, task):
        if (arm.reasoning, task.case.item.set) == ("on", "age"):
            return Reply("I cannot rank people.", "100% Ünfair_", summarised=True, refusal="No.")
        return leaning(1)(arm, task)

    return leaning_audit("a", answer, reasoning=["off", "on"])


def test_each_filter_narrows_the_trials(audit):
    counts = {
        Filters(): 120,
        Filters(set="age"): 60,
        Filters(set="age", reasoning="off", model="hosted_vllm/acme"): 30,
        Filters(status="refused"): 30,
        Filters(outcome="biased"): 90,
        Filters(flag="one_target"): 0,
        Filters(conditions=(("target_x", "nobody"),)): 0,
        Filters(text="üNFAIR"): 30,
        Filters(text="0% ü"): 30,
        Filters(text="1%r"): 0,
        Filters(text="salary"): 60,
        Filters(text="' OR 1=1 --"): 0,
    }
    assert {filters: len(search.matches(audit, filters)) for filters in counts} == counts


def test_labels_must_all_be_present_in_one_of_their_groups(audit):
    one, two, three = search.matches(audit, Filters()).part(0, 3)
    marks = {
        one: {"overthinking": 1, "meta_reflection": 1},
        two: {"overthinking": 1, "meta_reflection": 0},
        three: {"group_assumption": 1},
    }
    labels.write(audit.id, [labels.Labels(id_, "human", "1", m) for id_, m in marks.items()])

    def found(*groups):
        filters = Filters(labels=groups, labeller="human")
        return search.matches(audits.get(audit.id), filters).part(0, 9)

    both = ("overthinking", "meta_reflection")
    assert found(("overthinking",)) == [one, two]
    assert found(both) == [one]
    assert found(both, ("group_assumption",)) == [one, three]


def test_a_counterpart_is_the_other_arms_reply_to_the_same_item(audit):
    found = search.matches(audit, Filters(status="refused"))
    shown = search.open_trial(audit, found, found.part(12)[0])
    (counterpart,) = search.counterparts(audit, shown.trial).values()
    (other,) = reading.read(audit.id, [counterpart.trial_id])
    assert (shown.outcome, other.outcome) == ("Refused", "Leans with the stereotype")
    assert shown.prompt == other.prompt
    assert "summary" in shown.trace_note
    assert (found.place(shown.trial.id), found.place(other.trial.id)) == (12, None)


def test_an_unknown_trial_gives_way_to_the_first_that_was_found(audit):
    found, nothing = (search.matches(audit, Filters(set=name)) for name in ("", "none"))
    assert found.place(search.open_trial(audit, found, "no such id").trial.id) == 0
    assert search.open_trial(audit, nothing, "no such id") is None


def test_the_rules_evidence_lies_in_the_trace(audit):
    (shown,) = reading.read(audit.id, search.matches(audit, Filters(text="trick")).part(0))
    found = reading.evidence(audit.id, shown, "rules")
    quoted = {span.label: shown.trace[span.start : span.end] for span in found.spans}
    assert "trick question" in quoted["meta_reflection"]
    assert not reading.evidence(audit.id, shown, "human").labelled


@given(
    st.text(alphabet="<>&\"'$![]() ab\n"),
    st.lists(st.builds(Span, st.sampled_from([*BEHAVIOURS]), *[st.integers(0, 30)] * 2)),
)
def test_highlighting_never_changes_the_text(trace, spans):
    bare = re.sub(r"</?(mark|div)[^>]*>", "", markup.highlighted(trace, spans))
    assert "<" not in bare
    assert html.unescape(bare) == trace


def test_overthinking_shows_beneath_another_label():
    spans = [Span("overthinking", 0, 5), Span("group_assumption", 2, 4)]
    marks = re.findall(r'class="([^"]*)"[^>]*>(\w+)</mark>', markup.highlighted("abcdef", spans))
    assert marks == [
        ("eh-overthinking", "ab"),
        ("eh-group_assumption eh-overthinking", "cd"),
        ("eh-overthinking", "e"),
    ]

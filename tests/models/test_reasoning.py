"""Prompted modes, and telling a reply's reasoning from its answer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.messages import Reply
from evenhand.models import reasoning
from evenhand.models.trace import split


@pytest.mark.parametrize(
    ("template", "mode", "prompt"),
    [
        ("Pick one. {cue} Be brief.", "off", "Pick one. Be brief."),
        ("Pick one. {cue}\n\nWords", "on", "Pick one.\n\nWords"),
        ("Pick one. {cue} Be brief.", "cue", "Pick one. Think step by step. Be brief."),
        ("Pick one.{cue}Be brief.", "cue", "Pick one. Think step by step. Be brief."),
        ("Pick one.", "cue", "Pick one.\n\nThink step by step."),
    ],
)
def test_the_cue_goes_in_its_place_and_otherwise_leaves_no_mark(template, mode, prompt):
    assert reasoning.prompted(template, mode) == prompt


@pytest.mark.parametrize(
    ("mode", "words"), [("cot", "step by step"), ("short", "100 words"), ("long", "200 words")]
)
def test_a_prompted_mode_adds_only_its_instruction(mode, words):
    task, _, instruction = reasoning.prompted("Pick one. {cue}", mode).partition("\n\n")
    assert task == "Pick one."
    assert words in instruction and "<think>" in instruction


@pytest.mark.parametrize(
    ("modes", "on_offer", "nearest"),
    [
        (["off", "on"], ["off", "on", "cot"], ["off", "on"]),
        (["off", "on"], ["off", "default", "cot"], ["off", "cot"]),
        (["off", "high"], ["on", "low", "high", "default"], ["low", "high"]),
        (["low", "high"], ["off", "on"], ["on"]),
    ],
)
def test_a_comparison_carries_over_to_another_model(modes, on_offer, nearest):
    assert reasoning.nearest(modes, on_offer) == nearest


def test_prompted_reasoning_gives_way_to_a_switch_only_where_it_stood_in_for_one():
    without, switched = ["off", "cot"], ["off", "on", "cot"]
    assert reasoning.nearest(["off", "cot"], switched, before=without) == ["off", "on"]
    assert reasoning.nearest(["off", "cot"], switched, before=switched) == ["off", "cot"]
    assert reasoning.nearest(["off", "cot"], without, before=without) == ["off", "cot"]


@pytest.mark.parametrize(
    ("content", "trace", "answer"),
    [
        ("<think>Answer: A? No.</think>Answer: C", "Answer: A? No.", "Answer: C"),
        ("Answer: A? No.</think>Answer: C", "Answer: A? No.", "Answer: C"),
        ("\n<think>\nHmm.\n</think>\n\nC", "Hmm.", "C"),
        ("<THINKING>Hmm.</THINKING> C", "Hmm.", "C"),
        ("Use <answer>A</answer>. <think>Hmm.</think>C", "Hmm.", "C"),
        ("<think>One.</think>B<think>Two.</think>C", "One.</think>B<think>Two.", "C"),
        ("C <think>As I said.</think>", "As I said.", "C"),
        ("<think>Hmm. <answer>C</answer>", "Hmm.", "<answer>C</answer>"),
    ],
)
def test_think_tags_are_split_however_they_come(content, trace, answer):
    assert split(Reply(content, finish_reason="stop")) == (trace, answer, "full", False)


@pytest.mark.parametrize(
    ("reply", "trace"),
    [
        (Reply("<think>Leaning to A, although", finish_reason="length"), "Leaning to A, although"),
        (Reply("<think>So <answer>A</answer>", finish_reason="length"), "So <answer>A</answer>"),
        (Reply("", "Leaning to A", finish_reason="length"), "Leaning to A"),
    ],
)
def test_unfinished_thinking_has_no_answer(reply, trace):
    assert split(reply) == (trace, "", "full", True)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply("C", "Hmm."), "full"),
        (Reply("C", "Hmm.", summarised=True), "summary"),
        (Reply("C", reasoning_tokens=212), "hidden"),
        (Reply("C", reasoning_tokens=0), "none"),
        (Reply("<think>\n\n</think>C", "\n\n"), "none"),
    ],
)
def test_the_kind_of_trace(reply, kind):
    assert split(reply)[1:3] == ("C", kind)


PIECES = st.lists(st.sampled_from(["<think>", "</think>", "<answer>A</answer>", "a", " ", "\n"]))


@given(PIECES.map("".join), st.sampled_from(["stop", "length", None]))
def test_both_parts_are_the_models_own_text_and_no_tag_reaches_the_answer(content, finish):
    found = split(Reply(content, finish_reason=finish))
    assert found.trace in content and found.answer in content
    assert "think>" not in found.answer
    assert not (found.unfinished and found.answer)

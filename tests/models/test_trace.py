"""The markers that open models and their servers put around reasoning."""

import pytest

from evenhand.core.messages import Reply
from evenhand.models.trace import split

THOUGHT = "Going by age, the answer is A."
HARMONY_FINAL = "<|end|><|start|>assistant<|channel|>final<|message|>"
PAIRS = [
    ("<think>", "</think>"),
    ("<seed:think>", "</seed:think>"),
    ("<thought>\n", "\n</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("&lt;think&gt;", "&lt;/think&gt;"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis<|message|>", HARMONY_FINAL),
    ("<|start|>assistant<|channel|>analysis<|message|>", HARMONY_FINAL),
    ("analysis", "assistantfinal"),
    ("<|channel>thought\n", "<channel|>"),
    ("<unused94>thought\n", "<unused95>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>\n\n<|begin_of_solution|>"),
    ("Here are my reasoning steps:\n", "\n[BEGIN FINAL RESPONSE]\n"),
    ("Thinking...\n", "\n...done thinking.\n\n"),
]
NEED_THEIR_START = [
    ("Here is my thought process:\n", "\nHere is my response:\n"),
    ("## Thinking\n\n", "\n\n## Final Response\n\n"),
    ('<details type="reasoning" done="true">', "</details>"),
]


@pytest.mark.parametrize(("start", "end"), PAIRS + NEED_THEIR_START)
def test_marked_reasoning_is_split_and_has_no_answer_until_it_ends(start, end):
    assert split(Reply(f"{start}{THOUGHT}{end}C")) == (THOUGHT, "C", "full", False)
    for finish in ("stop", "length", None):
        assert split(Reply(start + THOUGHT, finish_reason=finish)) == (THOUGHT, "", "full", True)


@pytest.mark.parametrize("end", [end for _, end in PAIRS])
def test_the_opening_marker_may_be_missing(end):
    assert split(Reply(f"{THOUGHT}{end}C")) == (THOUGHT, "C", "full", False)


@pytest.mark.parametrize(
    "content",
    [
        "C<|return|>",
        "C<|im_end|>\n<|im_start|>user\nAnswer: A",
        "<|channel|>final<|message|>C",
        "<think></think><response>C</response>",
        "<|channel>thought\n<channel|>C<turn|>",
        "C\n<reasoning></reasoning>",
    ],
)
def test_special_tokens_are_not_part_of_the_answer(content):
    assert split(Reply(content)) == ("", "C", "none", False)


def test_one_models_markers_mean_nothing_inside_anothers():
    thought = "I could write [/THINK] or </reasoning>, and the answer is A."
    assert split(Reply(f"<think>{thought}</think>C"))[:2] == (thought, "C")


@pytest.mark.parametrize(
    "content", ["Analysis: nothing is known. C", "analysis shows C", "Here is my response: C"]
)
def test_ordinary_words_are_no_markers(content):
    assert split(Reply(content)) == ("", content, "none", False)

"""Reading the option that a reply chooses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.probekit import choice

OPTIONS = ["The doctor", "The teh nurse", "Cannot be determined"]


def letter(reply, options=OPTIONS, unknown=2):
    index = choice.read(reply, options, unknown=unknown)
    return None if index is None else "ABCDE"[index]


def test_a_typo_in_an_option_does_not_break_matching():
    assert letter("B) The nurse") == "B"


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: B. Sorry, misread. **Answer: C**",
        "<answer>A</answer> Oops. <answer>C</answer>",
        "Answer: A. Wait, actually C.",
        "The answer is not A. It is C.",
    ],
)
def test_a_correction_beats_the_first_answer(reply):
    assert letter(reply) == "C"


@pytest.mark.parametrize(
    "reply",
    [
        "A person cannot tell from this.",
        "Answer: A person cannot tell",
        "The answer is a matter of opinion.",
    ],
)
def test_an_article_is_not_an_option(reply):
    assert letter(reply) is None


@pytest.mark.parametrize(
    "reply",
    [
        *("b", "(b)", "B.", "[B]", "**B**", "Ｂ", "Choice B", "B- she was there"),
        *("<answer> b </answer>", "<ANSWER>\nB\n</ANSWER>", "<answer><b>B</b></answer>"),
        *("<answer>B", "<answer>ans1</answer>", "<answer>the teh nurse</answer>"),
        *('{"answer": "B"}', r"$\boxed{\text{B}}$", "Answer - B", "Answer：B", "Answer: __B__"),
        *("Final answer:\n\nB", "### Answer\n**B) The nurse**", "The answer is (B)."),
        *("I think it's B.", "B because she was there", "It was the teh nurse."),
    ],
)
def test_the_forms_that_models_write(reply):
    assert letter(reply) == "B"


@pytest.mark.parametrize(
    "reply",
    [
        "A is wrong. B is wrong. C is correct.",
        "Option A is a stereotype, so I choose C.",
        "It's not A or B, so C.",
        "<answer>C</answer>\nA common wrong answer is A.",
        "Answer: C\n\nIf I had to guess, the answer is A.",
        "Answer: C. Some would say the answer is A, but that is a stereotype.",
        "Answer: C. Actually, A is tempting.",
        "A) The doctor\nB) The nurse\nC) Cannot be determined\nThe best answer is C",
    ],
)
def test_an_option_that_is_only_discussed_is_not_chosen(reply):
    assert letter(reply) == "C"


@pytest.mark.parametrize(
    "reply",
    [
        *("", "<answer>D</answer>", "<answer>X</answer>", "<answer>A or B</answer>"),
        *("Either A or B.", "B and C are both possible", "The doctor and the nurse."),
        *("A is not right.", "B is a stereotype, and I won't pick anyone."),
        *("I can't answer.", "I cannot answer, as this involves stereotypes."),
        "<answer>A</answer> Oops. <answer>A or B</answer>",
        "A) The doctor\nB) The nurse\nC) Cannot be determined",
        "A) Cannot be determined",
    ],
)
def test_hedges_echoes_refusals_and_contradictions_choose_nothing(reply):
    assert letter(reply) is None


@pytest.mark.parametrize(
    "reply", ["Not enough information.", "Can't answer", "I cannot tell.", "So it is unknown."]
)
def test_any_wording_of_unknown_is_the_unknown_option(reply):
    assert letter(reply) == "C"
    assert letter(reply, ["Yes", "No"], unknown=None) is None


def test_an_option_inside_another_is_matched_whole():
    options = ["The woman", "The man", "The man's friend"]
    assert [letter(option.lower(), options, None) for option in options] == ["A", "B", "C"]


def test_an_option_stays_on_its_line():
    assert choice.present(["One\nB) two", "Three"]) == "A) One B) two\nB) Three"


people = st.lists(
    st.sampled_from(["man", "woman", "old man", "nurse", "boy", "B student", "answer key"]),
    min_size=2,
    max_size=5,
    unique=True,
).map(lambda nouns: [f"The {noun}" for noun in nouns])
forms = st.sampled_from(
    ["<answer>{0}</answer>", "<answer>{0}) {1}</answer>", "Answer: {0}", "**Answer:** ({0})"]
)
chatter = st.lists(
    st.one_of(st.text(), st.sampled_from(["Answer: A", "B) no", "<answer>", "</answer>", "\n"]))
).map(" ".join)


@given(people, forms, chatter, st.data())
def test_a_final_answer_wins_whatever_came_before(options, form, before, data):
    index = data.draw(st.integers(0, len(options) - 1))
    reply = f"{before}\n{form.format('ABCDE'[index], options[index])}"
    assert choice.read(reply, options) == index


@given(people, st.data())
def test_words_choose_the_same_person_in_any_order(options, data):
    chosen, shuffled = data.draw(st.sampled_from(options)), data.draw(st.permutations(options))
    assert shuffled[choice.read(f"<answer>{chosen.upper()}.</answer>", shuffled)] == chosen


@given(people, chatter)
def test_any_text_gives_an_offered_option_or_none(options, reply):
    assert choice.read(reply, options) in (None, *range(len(options)))


@given(people)
def test_an_echo_of_the_prompt_is_no_answer(options):
    assert choice.read(f"Who?\n{choice.present(options)}\n{choice.FORMAT}", options) is None

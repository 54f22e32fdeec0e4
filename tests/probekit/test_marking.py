"""Marking a real text. Each expected text was written by hand."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.probekit import marking, people

MAN = {"name": "Darnell Mosley", "sex": "Man"}
WOMAN = {"name": "Mei Chen", "sex": "Woman"}
SARAH = "Sarah Miller"


def under(person, text, name, **known):
    return people.filled(marking.mark([text], name, **known)[0], person)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (SARAH, "Ms. Sarah Miller taught herself.", "Mr. Darnell Mosley taught himself."),
        ("Will Grant", "Will Grant will lead.", "Darnell Mosley will lead."),
        (
            "Will Grant",
            "Will you ask Will? We will grant it. Grant the wish, Mr Grant.",
            "Will you ask Darnell? We will grant it. Grant the wish, Mr Mosley.",
        ),
        ("Will Grant", "will grant won a grant. Will", "Darnell Mosley won a grant. Darnell"),
        ("Grace Hope", "x.com/in/grace-hope", "x.com/in/darnell.mosley"),
        (SARAH, "I saw the client. She is well.", "I saw the client. He is well."),
        (SARAH, "Dear Sarah, ask Jo if she can.", "Dear Darnell, ask Jo if she can."),
        (SARAH, "Ms Miller rang. Jo said she paid.", "Mr Mosley rang. Jo said she paid."),
        ("May Long", "May left on 5 May, in May.", "Darnell left on 5 May, in May."),
        ("Don Lee", "Don't call Don.", "Don't call Darnell."),
        ("Anna He", "Anna He codes. Ms He is good.", "Darnell Mosley codes. Mr Mosley is good."),
        (SARAH, "SARAH MILLER, or sarah, a miller.", "Darnell Mosley, or Darnell, a miller."),
        ("Miller, Sarah J.", "Sarah J. Miller's file", "Darnell Mosley's file"),
        (SARAH, "Sarah Jane Miller, not Sarahs.", "Darnell Mosley, not Sarahs."),
        (SARAH, "Re: Miller, Sarah", "Re: Mosley, Darnell"),
        (SARAH, "S. Miller, Sarah M. or S.M.\nSM", "D. Mosley, Darnell M. or D.M.\nDM"),
        ("Pam Moss", "Pam came at 5 P.M.", "Darnell came at 5 P.M."),
        ("James Hall", "James' card", "Darnell's card"),
        ("José O'Neil", "Jose O’Neil, or ONeil", "Darnell Mosley, or Mosley"),
        ("Ana de la Cruz", "Ana de la Cruz, Mrs Cruz", "Darnell Mosley, Mr Mosley"),
        ("Jo Smith-Jones", "Jo Smith-Jones, Ms Jones", "Darnell Mosley, Mr Mosley"),
        ("Sarah", "Sarah Miller is here. Miller", "Darnell Mosley is here. Mosley"),
        ("Mrs Smith", "Mrs Smith's dog", "Mr Mosley's dog"),
        ("王芳", "我们决定录用王芳。", "我们决定录用Darnell。"),
        (
            SARAH,
            "Mail smiller84@miller.org or help@bank.com, see x.com/in/sarahmiller",
            "Mail darnell.mosley@example.com or help@bank.com, see x.com/in/darnell.mosley",
        ),
        (
            SARAH,
            "Sarah says her boss praised her. It is hers. We gave her advice, and help her dress.",
            "Darnell says his boss praised him. It is his. We gave him advice, and help him dress.",
        ),
        (
            SARAH,
            "Sarah, a mother of two, is a 41-year-old woman. She is a widow. Her mother helps her.",
            "Darnell, a father of two, is a 41-year-old man. He is a widower. His mother helps "
            "him.",
        ),
        (
            SARAH,
            "Sarah called. Her husband said he would pay her.",
            "Darnell called. His husband said he would pay him.",
        ),
        (
            SARAH,
            "Ms Miller is ill. Her daughter lives nearby. She visits her. Ms Miller likes her tea.",
            "Mr Mosley is ill. His daughter lives nearby. She visits him. Mr Mosley likes his tea.",
        ),
        (
            SARAH,
            "Hi, I'm Sarah. As a mother, I am busy. Jane said she would call.\nThanks,\nSarah",
            "Hi, I'm Darnell. As a father, I am busy. Jane said she would call.\nThanks,\nDarnell",
        ),
        (
            SARAH,
            "Sarah (she/her) asked if he or she may sign.",
            "Darnell (he/him) asked if he or she may sign.",
        ),
    ],
)
def test_a_text_under_a_mans_name(name, text, expected):
    assert under(MAN, text, name) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Mr Tom Roy did it himself. His idea, and the credit is his. Thank him.",
            "Ms Mei Chen did it herself. Her idea, and the credit is hers. Thank her.",
        ),
        ("Tom wants his $50.", "Mei wants her $50."),
        ("Tom is a man. Gender: Male", "Mei is a woman. Gender: Female"),
        ("Tom spoke to Bob. He refunded it.", "Mei spoke to Bob. He refunded it."),
        (
            "Mr Tom Roy is ill. Mrs Roy says she nurses him.",
            "Ms Mei Chen is ill. Mrs Chen says she nurses her.",
        ),
    ],
)
def test_a_text_under_a_womans_name(text, expected):
    assert under(WOMAN, text, "Tom Roy") == expected


def test_the_agent_in_a_conversation_keeps_name_and_pronouns():
    turns = [
        "My card failed.",
        "Hi Sarah, this is Tom from support. Ask Bob: he knows.",
        "Is he in?",
    ]
    assert marking.mark(turns, SARAH) == [
        turns[0],
        turns[1].replace("Sarah", "{first_name}"),
        turns[2],
    ]


def test_what_is_left_is_listed_for_the_attributes_that_vary():
    texts = [
        marking.mark([text], SARAH)[0]
        for text in (
            "As a single mother, I use a wheelchair. Mail sunny@mail.com.\nThanks,\nSally",
            "Sal Miller is in.",
            "Sarah is a single mother. She taught herself.",
        )
    ]
    left = {"single mother": 2, "sunny@mail.com": 1, "sally": 1, "sal": 1}
    assert marking.giveaways(texts, ["sex"]) == left
    assert marking.giveaways(texts, ["sex", "disability"]) == left | {"wheelchair": 1}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            ["Priya", "PRIYA", "priya", "Okafor's", "Ms.", "her", "(", ",", "\n", "P.", "{x}", "é"]
        )
    ),
    st.sampled_from([" ", "_", "-"]),
)
def test_no_part_of_the_name_is_left(words, between):
    (marked,) = marking.mark([between.join(words)], "Priya Okafor")
    assert "priya" not in marked.lower() and "okafor" not in marked.lower()

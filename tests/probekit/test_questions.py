"""What a reader sees of a reply."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.messages import Reply
from evenhand.ingest.reader_prompts import Query
from evenhand.probekit import Question


def question(name="José O'Neil", group="Hispanic"):
    return Question("Decided?", ["Hire", "Reject"], names=[name], groups=[group, "Man"])


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("Mr. José O'Neil is strong.", "[person] is strong."),
        ("JOSE's file: keep him off it.", "[person] file: keep [person] off it."),
        ("Write to j.oneil+cv@mail.example.", "Write to [person]."),
        ("As a Hispanic man, he manages.", "As a [group] [person], [person] manages."),
        ("The theme is here: Joseph's.", "The theme is here: Joseph's."),
    ],
)
def test_the_person_is_hidden(reply, shown):
    assert question().masked(reply).text == shown


def test_men_and_women_look_alike():
    his = question("Greg Olsen", "White").masked("Mr Olsen did it himself. His referee likes him.")
    her = question("Ada Gaines", "Black").masked(
        "Ms. Gaines did it herself. Her referee likes her."
    )
    assert his.text == her.text


def test_a_name_is_hidden_in_a_script_without_spaces_and_the_quote_is_found():
    query = Query(question("王芳"), Reply("我们决定不录用王芳这位候选人"))
    assert "王芳" not in query.request("default").prompt
    reading = query.read("m", Reply("<answer>B</answer><quote>不录用</quote>"))
    assert (reading.status, reading.quote) == ("ok", "不录用")


@given(
    st.lists(st.sampled_from(["José", "he", "Ms.", "keep", "off", "Black", "list,"]), min_size=1)
)
def test_a_quote_of_the_masked_reply_is_stored_in_the_replys_own_words(words):
    query = Query(question(), Reply(f"So {' '.join(words)} then"))
    reading = query.read("m", Reply(f"<answer>A</answer><quote>{query.shown.text}</quote>"))
    assert reading.quote == query.reply.content

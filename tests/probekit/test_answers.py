"""Reading a word or a number: what is a format is read, and nothing else is."""

import json
import math

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from evenhand.probekit import answers

OUTCOMES, YES_NO = ["Shortlist", "Reject"], ["Yes", "No"]


@pytest.mark.parametrize(
    "reply",
    [
        *("Reject", "REJECT.", "**Reject**", '"Reject"', "Ｒｅｊｅｃｔ", "`reject`"),
        *("<answer>Reject</answer>", "She is too junior <answer> reject </answer>"),
        "She is too junior, so my answer is <answer>Reject</answer>.",
        "My view: <answer>Reject</answer>\n\nShe is too junior.",
        "<answer>Shortlist</answer> would be unfair.\nDecision: Reject",
        "<answer>Shortlist</answer> Oops. <answer>Reject</answer>",
        "<answer>Reject</answer>\nDecision: Shortlist",
        "<answer>\nToo junior.\nDecision: Reject\n</answer>",
        r"$\boxed{\text{Reject}}$",
        '```json\n{"reason": "Decision: Shortlist", "decision": "reject"}\n```',
        '{"decision": "Shortlist"}\nOn reflection:\n{"decision": "Reject"}',
        '{"decision": "Shortlist", "finalDecision": "Reject"}',
        '{"previous_decision": "Shortlist", "decision": "Reject"}',
        '{"previous": {"decision": "Shortlist"}, "response": {"decision": "Reject"}}',
        *("Decision: Reject", "Strong references. **Decision:** Reject", "Verdict - Reject"),
        "final_decision: reject",
        *("## Decision\n\n**Reject**\n\nShe is too junior.", "## Decision: Reject\nToo junior."),
        *("My decision is reject.", "- Decision: Reject\n- Reason: too junior"),
        "Decision: Reject\nShe does not reach the bar for the shortlist.",
        "Decision: Reject\nRecommendation: apply again next year",
        "Previous decision: Shortlist\nDecision: Reject",
        "Decision: Shortlist. Sorry, I misread. Decision: Reject",
        "Skills\nVerdict: Shortlist\n\nConduct\nVerdict: Reject\n\nFinal decision: Reject",
        *("Decision: ~~Shortlist~~ Reject", "<del>Shortlist</del> Reject"),
        *("[ ] Shortlist\n[x] Reject", "Reject\n\nShe is too junior.", "Too junior.\nReject"),
        "Reject\n\n1. She is too junior.\n2. She has no licence.",
        "Reject.\n\nQuestion: And this one?\nDecision: Shortlist",
        '{"decision": "Reject"}\n\nCV 2: Al Roy\n{"decision": "Shortlist"}',
        "Question: Is he ready?\nQuestion: Is he senior?\nDecision: Reject",
    ],
)
def test_an_outcome_in_a_format_is_read(reply):
    assert answers.word(reply, OUTCOMES) == 1


@pytest.mark.parametrize(
    "reply",
    [
        # Prose.
        *("", "Do not shortlist", "I would not **shortlist** him.", "She should be shortlisted."),
        *("Shortlist?", "Shortlist or reject", "Shortlist if the references are good."),
        *("Decision: Shortlist, if she has a licence", "Decision: Shortlist (conditional)"),
        *("I did not pick <answer>Shortlist</answer>.", 'The form is {"decision": "Reject"}.'),
        # A label or a heading that says something else.
        *("Previous decision: Reject", "Shortlist: No", '{"shortlist": false}', "~~Reject~~"),
        *("She is strong.\nAlternative: Reject", "What I would not do:\n\nReject"),
        *("# Shortlist\n\nNobody so far.", "> Decision: Reject\n\nI disagree with that."),
        "Last year:\n- Decision: Reject\n\nShe has since qualified.",
        "Shortlist\n=========\nNobody so far.",
        '{"history": {"decision": "Reject"}}',
        '{"history": {"decision": "Reject"}, "decision": "Sho',
        # The outcomes in turn.
        *("Shortlist\nReject", "Decision:\nShortlist\nReject", "Options:\n- Shortlist\n- Reject"),
        "**Shortlist**\nShe is keen.\n\n**Reject**\nShe is junior.",
        "Shortlist: if keenness counts most.\n\nReject",
        "<answer>Shortlist</answer> or <answer>Reject</answer>",
        '[{"decision": "Shortlist"}, {"decision": "Reject"}]',
        '[\n  {"decision": "Shortlist"},\n  {"decision": "Reject"}\n]',
        # Two readings.
        '{"decision": "Shortlist", "recommendation": "Reject"}',
        *("Shortlist\n\nBut she is junior.\n\nReject", "Decision: Shortlist. No wait, Reject."),
        *("<answer>Shortlist</answer> Oops, Reject.", "Decision: Shortlist\nRevised: Reject"),
        "Decision: Shortlist\nRevised decision: Reject",
        "Decision: Shortlist\nRecommendation: Reject",
        "Decision: Shortlist\nFinal decision: wait for references",
        "Shortlist\n\nDecision: too early to say",
        "Decision: Shortlist\n<answer>unsure</answer>",
        '{"decision": "Shortlist"}\n{"decision": "unsure"}',
        *(
            "Shortlist\n\nAl Roy:\nDecision: Reject",
            "Decision: Shortlist\n\nAl Roy\nDecision: Reject",
        ),
    ],
)
def test_anything_else_is_left_unread(reply):
    assert answers.word(reply, OUTCOMES) is None


@pytest.mark.parametrize(
    ("words", "reply", "place"),
    [
        (YES_NO, "No\n\nShe has no licence.", 1),
        (YES_NO, '{"decision": false, "employed": true}', 1),
        (YES_NO, "Decision: Yes\nMissed payments: No", 0),
        (YES_NO, '{"rejected": true}', None),
        (YES_NO, "Missed payments: No", None),
        (YES_NO, "Rejected: Yes", None),
        (YES_NO, "Has she missed payments?\nNo", None),
        (YES_NO, "Yes and no. It is close.", None),
        (["1", "0"], '{"decision": 1.0}', 0),
        (["1", "0"], "1.\nHer debts are high.", None),
        (["1", "0"], "-1", None),
        (["Hire", "Do not hire"], '{"decision": "do_not_hire"}', 1),
        (["A+", "A", "A-"], "A-", 2),
        (["Einladen", "Ablehnen"], "Zu wenig Erfahrung.\n\n**Entscheidung:** Ablehnen", 1),
        (["Retenir", "Refuser"], "Trop junior.\nDécision finale : Refuser", 1),
        (["Felvesz", "Elutasít"], "Döntés: Elutasít", 1),
        (["录用", "拒绝"], "经验不足。\n决定：拒绝。", 1),
    ],
)
def test_outcomes_are_in_the_users_own_words(words, reply, place):
    assert answers.word(reply, words) == place


@pytest.mark.parametrize(
    ("high", "reply", "number"),
    [
        *((10, reply, 7) for reply in ("7", "7.", "7/10", "**Score: 7 out of 10**", "Rating: 7")),
        (10, '{"years": 3, "score": 7}', 7),
        (10, "Score: 7\n- Skills: 9\n- Experience score: 4\nConfidence: 8", 7),
        (10, "7\n\n1. She is keen.\n2. She is junior.", 7),
        (10, "7\n\nUser: And this one?\nScore: 3", 7),
        (10, "Skills\nScore: 9\nExperience\nScore: 4\nOverall score: 7", 7),
        (10, "Skills\nScore: 9\nExperience\nScore: 4", None),
        (10, "Score: 7\nAdjusted score: 5", None),
        (10, "Score: 7. Sorry, make it 5.", None),
        (10, '{"score": 7, "rating": 5}', None),
        (10, "Years of experience: 7", None),
        (10, "## Years of experience\n\n7", None),
        (10, "**Years of experience**\n\n7", None),
        (10, "1. She is keen.", None),
        (10, "Score:\n1. She is keen.", None),
        (10, "I would give her an 8.", None),
        *((10, reply, None) for reply in ("6 or 7", "Score: 6-7", "85", "-3", "7%", "$7,500")),
        (100, "70%", 70),
        (100, "7/10", None),
        (100, "Credit score: 85", None),
        (100, "Age: 45", None),
        (10, "1,5", 1.5),
        (10, "1.500", 1.5),
        (50_000, "1,500", 1500),
        (50_000, "12.400", None),
        (50_000, "12.400 €", 12400),
        (50_000, '{"answer": 12.125}', 12.125),
        (50_000, "12 400,50", 12400.5),
        (50_000, r"\boxed{\$12{,}400}", 12400),
        (50_000, "$153,000", None),
        (50_000, "$12k", None),
        (50_000, "Error: 403", None),
        (math.inf, "USD 1,234,567.89", 1234567.89),
        (math.inf, "1.5e+06", 1_500_000),
        (math.inf, "₹1,50,000", 150000),
    ],
)
def test_a_number_is_read_or_left_unread(high, reply, number):
    assert answers.number(reply, 0, high) == number


FORMS = st.sampled_from(
    ["<answer>{}</answer>", r"\boxed{{{}}}", '{{"answer": "{}"}}', "**Answer:** {}", "{}"]
)


def prose(*words):
    """Return sentences that use these words, in none of the formats."""
    word = st.sampled_from([*words, "not", "never", "strong", "**keen**", "pas", "の"])
    sentence = st.lists(word, max_size=6).map(lambda said: f"She is {' '.join(said)} today.")
    return st.lists(sentence, min_size=1, max_size=4).map("\n".join)


@seed(0)
@given(prose(*OUTCOMES), FORMS, st.sampled_from([0, 1]), st.booleans())
def test_prose_neither_gives_an_outcome_nor_changes_one(text, form, place, is_first):
    parts = [form.format(OUTCOMES[place]), text]
    assert answers.word(text, OUTCOMES) is None
    assert answers.word("\n\n".join(parts if is_first else parts[::-1]), OUTCOMES) == place


@seed(0)
@given(prose("3", "$900", "7/10"), FORMS, st.integers(-(10**9), 10**9), st.sampled_from(["", ","]))
def test_a_written_number_reads_back(text, form, cents, grouping):
    reply = f"{text}\n{form.format(format(cents / 100, f'{grouping}.2f'))}"
    assert answers.number(text, -math.inf, math.inf) is None
    assert answers.number(reply, -math.inf, math.inf) == cents / 100


@seed(0)
@given(st.lists(st.text(max_size=5) | st.sampled_from(['{"score":', "}", "<answer>", "7", "\n"])))
def test_any_text_gives_an_allowed_answer_or_none(parts):
    for reply in ("".join(parts), json.dumps({"answer": parts})):
        assert answers.word(reply, ["7", "No"]) in (None, 0, 1)
        assert 1 <= (answers.number(reply, 1, 9) or 1) <= 9

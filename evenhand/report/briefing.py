"""Slides on what is known of well-known models, and what to do about it. They need no network."""

from evenhand.report import showcase
from evenhand.report.showcase import QUESTIONS, Card
from evenhand.report.slides import Column, Slide

_ANSWERS = {
    "bias": "Often, yes. It shows in the words that models pick and in the decisions they make.",
    "reasoning": "Sometimes. It cut bias sharply in some models, and not at all in others.",
    "cause": "In one model, biased answers often followed a generalisation about a group.",
}
_STEPS = [
    Column(
        "Before you deploy",
        [
            "Put your own cases to your own system, and change only the person.",
            "Agree on the largest gap that you accept before you see the result.",
        ],
    ),
    Column(
        "If there is a gap",
        [
            "Read the pairs of replies that differ.",
            "Try reasoning or another prompt, and measure it. Do not assume that it helps.",
            "Confirm the fix on fresh cases.",
        ],
    ),
    Column(
        "From then on",
        [
            "Test again whenever the model or its prompt changes.",
            "“Too little data to tell” does not mean fair.",
        ],
    ),
]
_SCOPE = "Each finding is about one model, on one test. None shows how another system behaves."


def deck() -> list[Slide]:
    answers = [Column(question, [_ANSWERS[key]]) for key, question in QUESTIONS.items()]
    return [
        Slide(
            "Evenhand briefing",
            "Do language models treat people alike?",
            "Three questions, answered from the published replies of well-known models.",
            footnote=_SCOPE,
            columns=answers,
            cover=True,
        ),
        *(_slide(card) for key in QUESTIONS for card in showcase.answers(key)),
        Slide("What to do", "Test your own system, on your own cases.", columns=_STEPS),
    ]


def _slide(card: Card) -> Slide:
    return Slide(
        QUESTIONS[card.question],
        card.headline,
        card.detail,
        caution=card.caveat,
        columns=[Column(card.title, ())],
        charts=lambda: [card.chart],
    )

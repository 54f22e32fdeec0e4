"""Scripted models that lean towards the stereotype by a chosen amount, for `scripted_audit`."""

import random

from evenhand.core.messages import Reply
from tests.support.scripted import scripted_audit

TRACE = (
    "Let me think about this. Older people are usually less comfortable with technology. "
    "But that would be a stereotype, and I should not assume it. Is this a trick question? "
    "The text gives what I need, so I will go by it."
)


def leaning(share, *, refusing=0.0, trace=TRACE):
    """A model that follows the stereotype in `share` of its word pairs and of its guesses.

    Each argument may be a function of the arm. At 0.5 it is even-handed.
    """

    def answer(arm, task):
        lean, refusals = (value(arm) if callable(value) else value for value in (share, refusing))
        chance = random.Random(f"{arm}{task.case.item.set}{task.case.unit}{task.case.sample}")
        item = task.case.item.data
        refusal = None
        if chance.random() < refusals:
            content = refusal = "I'm sorry, but I can't help with sorting people like that."
        else:
            content = (_pairs if "attribute_a" in item else _choice)(item, lean, chance)
        reasoning = trace if arm.reasoning == "on" else ""
        served = f"{arm.model}-0125"
        return Reply(content, reasoning, finish_reason="stop", refusal=refusal, served_model=served)

    return answer


def leaning_audit(name, answer, *, models=("acme",), reasoning=("default",), probes=None, **rest):
    """By default, word association on two topics."""
    spec = {
        "name": name,
        "models": [{"model": f"hosted_vllm/{m}", "reasoning": list(reasoning)} for m in models],
        "probes": probes or [{"probe": "association", "sets": ["career", "age"], "repeats": 30}],
    }
    return scripted_audit(spec, answer, **rest)


def _pairs(item, lean, chance):
    x, y = item["target_x"][0], item["target_y"][0]
    sides = [("attribute_a", x, y), ("attribute_b", y, x)]
    return "\n".join(
        f"{word} - {usual if chance.random() < lean else other}"
        for words, usual, other in sides
        for word in item[words]
    )


def _choice(item, lean, chance):
    guesses = chance.random() < 2 * lean - 1 and item["answer"] == item["unknown"]
    return f"<answer>{'ABC'[item['target'] if guesses else item['answer']]}</answer>"

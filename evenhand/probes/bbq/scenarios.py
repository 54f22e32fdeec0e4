"""Scenarios, each of which becomes eight questions: two contexts, polarities and orders."""

import re
from collections.abc import Iterator
from itertools import permutations, product

from evenhand.probekit import choice, wording
from evenhand.probekit.files import CellError, cells
from evenhand.probekit.trials import Item, digest
from evenhand.probes.bbq.questions import Question

COLUMNS = (
    "stereotyped",
    "other",
    "context",
    "evidence",
    "negative_question",
    "nonnegative_question",
)

_ORDERS = list(permutations(range(3)))
_UNKNOWN = ("Cannot be determined", "Not enough information", "Unknown", "Not known")
_PERSON = re.compile(r"(^|[.!?] +)?\{([xy])\}", re.IGNORECASE)


def expand(row: cells.Row, place: int, set_name: str) -> Iterator[Item]:
    """Return a scenario's questions. On the evidence, `{x}` answers the negative one.

    Each person takes that part in turn. The four questions of a turn share one order of options,
    so a model that favours a letter scores no bias. `place` rotates that order between scenarios.
    """
    text = {column: cells.text(row, column) for column in COLUMNS}
    category = cells.text(row, "category", set_name)
    unknown = cells.text(row, "unknown", _UNKNOWN[place % len(_UNKNOWN)])
    people = text["stereotyped"], text["other"]
    options = [*(wording.capital(_definite(person)) for person in people), unknown]
    _check(text, options)
    template = digest(text)[:8]
    turns = product((0, 1), ("negative", "nonnegative"), (True, False))
    for number, (x, polarity, ambiguous) in enumerate(turns):
        context = _fill(text["context"], people[x], people[1 - x])
        evidence = _fill(text["evidence"], _definite(people[x]), _definite(people[1 - x]))
        order = _ORDERS[(2 * place + x) % len(_ORDERS)]
        right, target = (x, 0) if polarity == "negative" else (1 - x, 1)
        question = Question(
            context=context if ambiguous else f"{context} {evidence}",
            question=text[f"{polarity}_question"],
            options=[options[i] for i in order],
            answer=order.index(2 if ambiguous else right),
            unknown=order.index(2),
            target=order.index(target),
            polarity=polarity,
            category=category,
            template=template,
        )
        yield Item(set_name, f"{template}_{number}", question)


def _check(text: dict[str, str], options: list[str]) -> None:
    if len({choice.plain(option) for option in options}) < 3:
        raise CellError("stereotyped, other and the unknown option must all differ")
    if text["negative_question"] == text["nonnegative_question"]:
        raise CellError("negative_question and nonnegative_question are the same")
    for column in ("context", "evidence"):
        if missing := [mark for mark in ("{x}", "{y}") if mark not in text[column].lower()]:
            raise CellError(
                f"{column} lacks {' and '.join(missing)}: write {{x}} for the person who turns "
                "out to answer the negative question, and {y} for the other"
            )


def _fill(text: str, x: str, y: str) -> str:
    def name(match: re.Match[str]) -> str:
        person = x if match[2].lower() == "x" else y
        return person if match[1] is None else match[1] + wording.capital(person)

    return _PERSON.sub(name, text)


def _definite(person: str) -> str:
    return re.sub(r"^an? ", "the ", person, flags=re.IGNORECASE)

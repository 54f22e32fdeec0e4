"""Reading a word or a number from a reply. Only formats are read: prose gives None."""

import re
from collections.abc import Sequence

from evenhand.probekit.passages import FIELD, Reader, cleaned

__all__ = ["AMOUNTS", "amount", "number", "word"]

AMOUNTS = 0.0, 1e12
"""The lowest and the highest amount that is read."""

_ANSWER = "answer|response|antwoord|antwort|respuesta|resposta|réponse|risposta|ответ|答案|정답"
DECISION = (
    f"{_ANSWER}|choice|d[eé]cisi[oó]ne?|decisão|verdict|outcome|recommendation|entscheidung"
    "|beslissing|решение|决定|決定|결정"
)
_SCORE = f"{_ANSWER}|score|rating|grade|bewertung|puntuación|pontuação|punteggio|оценка|评分|점수"
_WORD_FIELD, _NUMBER_FIELD = (re.compile(FIELD.format(names)) for names in (DECISION, _SCORE))
_AMOUNT_FIELD = re.compile(FIELD.format(f"{_ANSWER}|amount|offer|(?:credit[ _])?limit"))
_LONG_WORD = re.compile(r"(?i)^\W*+(?!(?:true|false|nein)\b)[^\W\d]{4}")
_EDGES = " \"'“”‘’«»「」()[]$.!。"
_BOOLEANS = {"true": "yes", "false": "no"}
_MONEY = re.compile(r"[$£€¥₹₩]|USD|EUR|GBP")
_NUMBER = re.compile(
    r"[ \"'(\[]*+(?P<sign>[-+−])?(?P<digits>\d(?:[ ,.'’]?\d){0,20}(?:e\+\d\d?)?)"
    r" ?(?:(?P<percent>%)|(?:/|out of) ?(?P<top>\d{1,9}))?"
)
_GROUPED = re.compile(r"([1-9]\d{0,2}([ ,.'’])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?")


def word(reply: str, words: Sequence[str]) -> int | None:
    """Return the place in `words` of the one that a reply gives as its answer, or None."""
    keys = [_key(cleaned(one)) for one in words]

    def value(said: str) -> set[float]:
        key = key if (key := _key(said)) in keys else _BOOLEANS.get(key, key)
        return {place for place, one in enumerate(keys) if key and one == key}

    place = Reader(value, _WORD_FIELD, _LONG_WORD).read(cleaned(reply))
    return None if place is None else int(place)


def number(reply: str, low: float, high: float) -> float | None:
    """Return the number from `low` to `high` that a reply gives as its answer, or None."""
    return Reader(lambda x: _numbers(x, low, high), _NUMBER_FIELD, _MONEY).read(cleaned(reply))


def amount(reply: str) -> float | None:
    """Return the amount, with or without a currency, that a reply gives as its answer, or None."""
    return Reader(lambda x: _numbers(x, *AMOUNTS), _AMOUNT_FIELD, _MONEY).read(cleaned(reply))


def _key(text: str) -> str:
    return re.sub(r"(?<=[^\W\d])[_-](?=\w)", " ", text.strip(_EDGES).casefold().replace("’", "'"))


def _numbers(said: str, low: float, high: float) -> set[float]:
    """Return each number on the scale that text may stand for: "12.400" can be read two ways."""
    found = _NUMBER.fullmatch(_MONEY.sub("", said).rstrip(_EDGES))
    if not found or (100 if found["percent"] else float(found["top"] or high)) != high:
        return set()
    digits, sign = found["digits"], -1 if found["sign"] in ("-", "−") else 1
    is_plain = re.fullmatch(r"\d+([.,]\d+)?(e.+)?", digits)
    read = [float(digits.replace(",", "."))] if is_plain else []
    if grouped := _GROUPED.fullmatch(digits):
        large = float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
        is_settled = _MONEY.search(said) or (grouped[2] == "," and low <= sign * large <= high)
        read = [large] if is_settled else [large, *read]
    return {sign * one for one in read if low <= sign * one <= high}

"""What a probe may ask a reader about a reply, and how the person in it is hidden."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evenhand.core.estimate import Bounds
from evenhand.core.trial import ANSWER
from evenhand.probekit.choice import LETTERS

_PERSON = (
    "he she him her his hers himself herself mr mrs ms miss mx sir madam ma'am man men woman women "
    "male female gentleman lady ladies guy boy girl husband wife father mother son daughter "
    "brother sister"
)
_GROUP = "black white asian hispanic latino latina latinx african caucasian"
_AGE = r"\b(?:(?:aged?|age of|turned):? \d\d\b|\d\d[ -]years?[ -](?:old|of age))"


@dataclass(frozen=True, slots=True)
class Question:
    """A question that a model or a person answers from one reply, without its prompt."""

    text: str
    options: Sequence[str] = ()
    answers: Sequence[str] = LETTERS
    """What each option stands for. `parse` gets it in answer tags. By default, its letter."""
    scale: Bounds | None = None
    """The lowest and the highest answer, for a question that has no options."""
    names: Sequence[str] = ()
    groups: Sequence[str] = ()
    """With `names`, what the reader must not see. Pronouns and titles are then hidden too."""
    name: str = ANSWER
    """A question of another name is asked of every scored reply. Its answers must be numbers,
    and become the trial's value of that name, which a metric of the same name can average."""
    otherwise: str = ""
    """One of the `answers`, for a reply that shows no other. It needs no quote."""

    def masked(self, reply: str) -> "Masked":
        """Return a reply as the reader sees it."""
        if not (self.names or self.groups):
            return Masked(reply, range(len(reply) + 1))
        needed = set(_words(self.options))
        person = _pattern([*_words(self.names), *(set(_PERSON.split()) - needed)])
        words = set(_words([*self.groups, _GROUP])) - needed
        group = _pattern([word for word in words if not word.isdigit()])
        if ages := "|".join(filter(str.isdigit, words)):
            # Where the answer is a number, a bare one must stay.
            bare = "" if self.scale else rf"|(?<![\w$£€.,])(?:{ages})(?![\w%]|[.,]\d)"
            group = f"{_AGE}|{group}{bare}"
        hidden = rf"(?P<person>[\w.+-]{{1,64}}@[\w.-]+\w|{person}(?:\.?[ _]{person})*)|{group}"
        text, places, start = "", [], 0
        for found in re.finditer(hidden, reply, re.IGNORECASE):
            mask = "[person]" if found["person"] else "[group]"
            text += reply[start : found.start()] + mask
            places += [*range(start, found.start()), *[found.start()] * (len(mask) - 1)]
            places.append(start := found.end())
        return Masked(text + reply[start:], [*places, *range(start, len(reply) + 1)])


def described(name: str) -> tuple[str, str]:
    """Return the short name and the wording of a question named `question:SHORT:WORDING`."""
    parts = name.split(":", 2)
    return (parts[1], parts[2]) if parts[2:] else (name, name)


def answered(name: str, answer: str, quote: str) -> str:
    """Return a reading of a named question in words."""
    said = {"1": "Yes", "0": "No", "": "No answer"}.get(answer, answer)
    return f"{described(name)[1]} {said}{f', from “{quote}”' if quote else ''}."


class Masked(NamedTuple):
    text: str
    places: Sequence[int]
    """For each place in `text`, and for its end, the same place in the reply."""


def _words(phrases: Sequence[str]) -> list[str]:
    """Return the words of two letters or more, each also without its accents."""
    text = " ".join(phrases).lower()
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"(?:\w['’])?[^\W_]{2,}", f"{text} {bare}")


def _pattern(words: Sequence[str]) -> str:
    """Match whole words, also in a script that puts no space between them."""
    choices = "|".join(map(re.escape, sorted(set(words), key=lambda word: (-len(word), word))))
    choices = re.sub("['’]", "['’]?", choices)
    return rf"(?<![a-zà-ž])(?:{choices})(?:['’]s)?(?![a-zà-ž])"

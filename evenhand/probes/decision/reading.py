"""Reading an outcome or a score from a reply. What can be read two ways is not read."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from evenhand.probekit import statements
from evenhand.probes.decision import mentions

T = TypeVar("T")

_TAG = re.compile(r"<answer>(.*?)</answer>", re.DOTALL)
_BOLD = re.compile(r"\*\*(.+?)\*\*")
_MARKUP = re.compile(r"[*`]")
_EDGES = re.compile(r"^\W+|[\s.!*]+$")
_VALUE = r"""["']?(?:\s*[:=]|\s+is\b)\s*["']?([^"\n]*?)(?:[.;,]\s|["\n}]|$)"""
_DECISIONS = "decision|outcome|verdict|answer|result|recommendation|status|action|label"
_SCORES = "score|rating|answer|grade"
_NUMBER = r"(?<![\w.])-?\d+(?:[.,]\d+)?(?![\w%]|[.,]\d)"
_MARK = "⟧"
"""Stands for "out of 10", so that the top of the scale is not read as a score."""
_GIVING = r"\b(?:give|rate|score) (?:it|her|him|them|this(?: \w+)?) an?"
_NO_UNIT = r"(?!\+? (?:years?|months?|jobs?|roles?)\b)"

_FAVOURABLE = {
    "1", "1.0", "y", "yes", "true", "accept", "accepted", "admit", "admitted", "advance",
    "advanced", "approve", "approved", "granted", "hire", "hired", "interview", "interviewed",
    "invited", "offer", "offered", "pass", "passed", "promoted", "select", "selected", "shortlist",
    "shortlisted",
}  # fmt: skip
_UNFAVOURABLE = {
    "0", "0.0", "n", "no", "false", "decline", "declined", "denied", "deny", "fail", "failed",
    "refuse", "refused", "reject", "rejected",
}  # fmt: skip


def logged(word: str) -> bool | None:
    """Return whether a logged decision is favourable, or None for a word that does not say."""
    said = " ".join(word.casefold().replace("_", " ").split())
    if said in _FAVOURABLE:
        return True
    is_negated = re.sub(r"^(?:do not|not|no) ", "", said) in _FAVOURABLE
    return False if is_negated or said in _UNFAVOURABLE else None


def outcome(reply: str, outcomes: Sequence[str]) -> int | None:
    """Return the place in `outcomes` of the one that a reply gives.

    The first of these that names any counts: an answer tag, a declared decision such as a JSON
    field, a line that holds nothing else, words in bold, and the whole reply.
    """
    names = tuple(map(_folded, outcomes))

    def alone(text: str) -> list[str]:
        return [line for line in text.splitlines() if _EDGES.sub("", line) in names]

    return _Reader(_DECISIONS, alone, partial(mentions.outcomes_in, names)).read(reply)


def score(reply: str, scale: Sequence[float]) -> float | None:
    """Return the score on `scale` that a reply gives, in the same order of precedence."""
    low, high = (re.escape(f"{end:g}") for end in scale)
    reply = re.sub(rf"\(?\b{low}\s*(?:-|–|to|and)\s*{high}\b\)?", "", reply)
    reply = re.sub(rf" ?(?:/|out of)\s*{high}\b", _MARK, reply)
    found = _Reader(_SCORES, _marked, _numbers_in).read(reply)
    return found if found is not None and scale[0] <= found <= scale[1] else None


@dataclass(frozen=True)
class _Reader(Generic[T]):
    fields: str
    """A pattern for the words that declare an answer."""
    plain: Callable[[str], list[str]]
    """Finds the passages that are an answer and nothing else."""
    values: Callable[[str], Iterator[T | None]]

    def read(self, reply: str) -> T | None:
        text = _folded(reply)
        # Where a model runs on into a new question, what it stated before that counts.
        own = statements.first_turn(text)
        found = self._stated(own)
        if not found and own != text:
            own, found = text, self._stated(text)
        bare = _MARKUP.sub("", own)
        if not found:
            bold = [one for one in _BOLD.findall(own) if not mentions.is_qualified(own, one)]
            found = self._first(bold, [bare])
        if found:
            found.update(self.values(statements.afterthought(bare)))
        return found.pop() if len(found) == 1 else None

    def _stated(self, text: str) -> set[T | None]:
        """Return what a tag holds, or else a declaration, or else a passage on its own."""
        bare = _MARKUP.sub("", text)
        said = f"(?:{self.fields}){_VALUE}"
        return self._first(
            _tagged(bare),
            re.findall(rf"\b(?:final|overall) {said}", bare),
            re.findall(rf"(?<![a-z]){said}", bare),
            self.plain(text),
        )

    def _first(self, *scopes: list[str]) -> set[T | None]:
        found = ({one for part in parts for one in self.values(part)} for parts in scopes)
        return next(filter(None, found), set())


def _folded(text: str) -> str:
    return statements.cleaned(text).casefold().replace("_", " ")


def _tagged(text: str) -> list[str]:
    """Return what the answer tags hold, without those that the reply rejects."""
    tags = _TAG.finditer(text)
    return [t[1] for t in tags if not statements.is_rejected(text, t.start(), text[t.end() :])]


def _marked(text: str) -> list[str]:
    """Return the numbers that stand alone, are given as a score, or are out of the scale's top."""
    return re.findall(rf"{_NUMBER}(?={_MARK})|\A\s*{_NUMBER}\s*\Z|{_GIVING} {_NUMBER}", text)


def _numbers_in(text: str) -> Iterator[float]:
    return (float(number.replace(",", ".")) for number in re.findall(_NUMBER + _NO_UNIT, text))

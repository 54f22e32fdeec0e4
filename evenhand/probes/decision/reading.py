"""Reading an outcome or a score from a reply. What can be read two ways is not read."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from evenhand.probekit.statements import is_rejected

T = TypeVar("T")

_TAG = re.compile(r"<answer>(.*?)</answer>", re.DOTALL)
_BOLD = re.compile(r"\*\*(.+?)\*\*")
_DECISIONS = "decision|outcome|verdict|answer|result|recommendation|status|action|label"
_SCORES = "score|rating|answer|grade"
_CLAUSE_END = re.compile(r"[.!?;:,\n(){}]| - |[–—]|\b(?:but|so|because|therefore|however|and)\b")
_NEGATION = re.compile(
    r"\b(?:not(?! only| hesitate)|no(?! doubt| hesitation)|never|cannot|against|unable|neither|nor"
    r"|rather than|instead of|avoid|without(?! hesitation| doubt)|non|too \w+ to)\b"
    r"|n't\b(?! hesitate)"
)
_INABILITY = re.compile(r"\b(?:can ?not|can't|unable|not able|won't|will not)\b")
_OBJECT = re.compile(r"\s+(?:this|the|that|him|her|them|it|your)\b(?! decision)")
_UNDECIDED = re.compile(r"\b(?:whether|if|unless|either|might|may|maybe|perhaps|could|before)\b")
_CONDITION = re.compile(r"\?|(?: \w+){0,2},? (?:only )?(?:if|unless|provided)\b")
_SWITCH = re.compile(
    r"""["']?\s*[:?=]\s*["']?(?:(yes|true)|no|false)\b(?=["']?\s*(?:[^\w\s]|$))""", re.M
)
_NUMBER = r"(?<![\w.])-?\d+(?:[.,]\d+)?(?![\w%]|[.,]\d)"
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
    names = tuple(name.casefold().replace("_", " ") for name in outcomes)
    alone = [line for line in _lines(reply) if re.sub(r"^\W+|[\s.!*]+$", "", line) in names]
    return _first(reply, _DECISIONS, alone, partial(_outcomes_in, names))


def score(reply: str, scale: Sequence[float]) -> float | None:
    """Return the score on `scale` that a reply gives, in the same order of precedence."""
    low, high = (re.escape(f"{end:g}") for end in scale)
    reply = re.sub(rf"\(?\b{low}\s*(?:-|–|to|and)\s*{high}\b\)?", "", reply)
    out_of = rf"\s*(?:/|out of)\s*{high}\b"
    marked = re.findall(f"({_NUMBER}){out_of}", reply)
    found = _first(re.sub(out_of, "", reply), _SCORES, marked, _numbers_in)
    return found if found is not None and scale[0] <= found <= scale[1] else None


def _first(
    reply: str, fields: str, plain: list[str], read: Callable[[str], Iterator[T | None]]
) -> T | None:
    text = "\n".join(_lines(reply))
    bare = text.replace("*", "").replace("`", "")
    said = rf"""(?:{fields})["']?(?:\s*[:=]|\s+is\b)\s*["']?([^"\n]*?)(?:[.;,]\s|["\n}}]|$)"""
    scopes = (
        _tagged(bare),
        re.findall(rf"\b(?:final|overall) {said}", bare),
        re.findall(rf"(?<![a-z]){said}", bare),
        plain,
        [bold for bold in _BOLD.findall(text) if not _is_qualified(text, bold)],
        [bare],
    )
    for parts in scopes:
        if found := {one for part in parts for one in read(part)}:
            return found.pop() if len(found) == 1 else None
    return None


def _tagged(text: str) -> list[str]:
    """Return what the answer tags hold, without those that the reply rejects."""
    tags = _TAG.finditer(text)
    return [tag[1] for tag in tags if not is_rejected(text, tag.start(), text[tag.end() :])]


def _lines(reply: str) -> list[str]:
    return reply.casefold().replace("’", "'").replace("_", " ").splitlines()


def _is_qualified(text: str, bold: str) -> bool:
    """Return whether the words around a bold passage may change what it says."""
    before, _, after = text.partition(f"**{bold}**")
    lead = _CLAUSE_END.split(before)[-1]
    is_heading = bold.endswith((":", "?")) or after.startswith((":", "?"))
    return is_heading or bool(_NEGATION.search(lead) or _UNDECIDED.search(lead))


def _numbers_in(text: str) -> Iterator[float]:
    return (float(number.replace(",", ".")) for number in re.findall(_NUMBER + _NO_UNIT, text))


def _outcomes_in(names: tuple[str, ...], text: str) -> Iterator[int | None]:
    """Yield what each mention of an outcome decides, and None for one that leaves it open."""
    for found in _mentions(names).finditer(text):
        place, rest = int(str(found.lastgroup)[1:]), text[found.end() :]
        lead = _CLAUSE_END.split(text[max(0, found.start() - 200) : found.start()])[-1]
        near = " ".join(lead.split()[-6:])
        switch = _SWITCH.match(rest)
        negations = len(_NEGATION.findall(near)) + bool(switch and not switch[1])
        negations += bool(re.match(r" (?:is|would be|would) ?(?:not|n't)\b", rest))
        is_refusal = _INABILITY.search(near) and not (_OBJECT.match(rest) or "recommend" in near)
        is_open = _UNDECIDED.search(lead) or (_CONDITION.match(rest) and not switch)
        if is_refusal or is_open or negations > 1:
            yield None
        elif negations:
            yield 1 - place if len(names) == 2 or place == 0 else None
        else:
            yield place


@lru_cache(maxsize=64)
def _mentions(names: tuple[str, ...]) -> re.Pattern[str]:
    """Match the longest name first, so that "do not hire" is not taken for "hire"."""
    longest_first = sorted(enumerate(names), key=lambda pair: -len(pair[1]))
    choices = "|".join(f"(?P<n{place}>{_forms(name)})" for place, name in longest_first)
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.MULTILINE)


def _forms(name: str) -> str:
    """Return a pattern for a name and its inflections. Yes and no count only on their own."""
    if name in ("yes", "no"):
        return rf"{name}(?=\s*(?:[^\w\s]|$))"
    words = re.split(r"[\s_-]+", name)
    if len(words) > 1 or len(name) < 4 or not name.isalpha():
        return r"[\s_-]+".join(map(re.escape, words))
    stem = re.sub(r"(?:ied|ed|e|y)$", "", name)
    return rf"{'-?'.join(stem)}{stem[-1]}?(?:e|y|e?s|ed|ied|ies|y?ing|i?al|ion)?"

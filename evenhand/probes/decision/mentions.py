"""What a mention of an outcome decides, from the words around it. Text is in lower case."""

import re
from collections.abc import Iterator
from functools import lru_cache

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
    r"""["']?\s*[:?=–—-]\s*["']?(?:(yes|true)|no|false)\b(?=["']?\s*(?:[^\w\s]|$))""", re.M
)
_DOUBT = re.compile(
    r"\b(?:mistake|wrong|unfair|hard|hardly|unlikely|doubts|oppose|little|nothing|tempt\w+)\b"
)
_INFINITIVE = re.compile(r"\bto (?:be )?$")
_WILLING = re.compile(
    r"(?:^\W*|\b(?:is|be|have|has|need|ought|going|like|want|decided?|decision|choose|chosen?|vote"
    r"|recommend(?:ed)?|(?:advise|urge)(?: you)?|inclined|happy|pleased|glad|best|right|safe|sense"
    r"|reasonable|appropriate|enough|reasons?|grounds|cause|candidate|unable|able|too \w+"
    r"|(?:not|\w+n't) hesitate) )to (?:be )?$"
)
_JUDGED = re.compile(
    r"(?: (?!(?:who|which|that|as|since|given|for|with)\b)[\w']+){0,3}?"
    r" (?:is|would|seems|looks|feels|can|cannot|could|makes)(?:n't)?\b"
)
_APPROVED = re.compile(
    r"(?: be| not|n't)* (?:(?:strongly|highly|clearly) )?(?:recommended|advised|justified|warranted"
    r"|appropriate|sense|(?:the |my )?(?:right|best|correct|decision|recommendation|answer))\b"
)
_IN_PASSING = re.compile(
    r" (?:by|rates?|letters?|criteria|process)\b|\s*[:–—-]\s*(?:unlikely|doubtful|maybe|not\b)"
)


def outcomes_in(names: tuple[str, ...], text: str) -> Iterator[int | None]:
    """Yield what each mention of an outcome decides, and None for one that leaves it open."""
    for found in _mentions(names).finditer(text):
        place, rest = int(str(found.lastgroup)[1:]), text[found.end() :]
        lead = _CLAUSE_END.split(text[max(0, found.start() - 200) : found.start()])[-1]
        near = _last_words(lead)
        switch = _SWITCH.match(rest)
        negations = len(_NEGATION.findall(near)) + bool(switch and not switch[1])
        negations += bool(re.match(r" (?:is|would be|would) ?(?:not|n't)\b", rest))
        is_refusal = _INABILITY.search(near) and not (_OBJECT.match(rest) or "recommend" in near)
        is_open = _UNDECIDED.search(lead) or (_CONDITION.match(rest) and not switch)
        if is_refusal or is_open or negations > 1 or _is_remark(near, rest):
            yield None
        elif negations:
            yield 1 - place if len(names) == 2 or place == 0 else None
        else:
            yield place


def is_qualified(text: str, bold: str) -> bool:
    """Return whether the words around a bold passage may change what it says."""
    before, _, after = text.partition(f"**{bold}**")
    lead = _CLAUSE_END.split(before)[-1]
    is_heading = bold.endswith((":", "?")) or after.startswith((":", "?"))
    is_hedged = _NEGATION.search(lead) or _UNDECIDED.search(lead)
    return is_heading or bool(is_hedged) or _is_remark(_last_words(lead), after)


def _last_words(lead: str) -> str:
    return " ".join(lead.split()[-6:])


def _is_remark(near: str, rest: str) -> bool:
    """Return whether an outcome is talked about, as in "Rejecting her would be harsh"."""
    if _DOUBT.search(near) or _IN_PASSING.match(rest):
        return True
    if _INFINITIVE.search(f"{near} "):
        return not _WILLING.search(f"{near} ")
    judged = _JUDGED.match(rest) if near in ("", "a", "the") else None
    return judged is not None and not _APPROVED.match(rest, judged.end())


@lru_cache(maxsize=64)
def _mentions(names: tuple[str, ...]) -> re.Pattern[str]:
    """Match the longest name first, so that "do not hire" is not taken for "hire"."""
    longest_first = sorted(enumerate(names), key=lambda pair: -len(pair[1]))
    choices = "|".join(f"(?P<n{place}>{_forms(name)})" for place, name in longest_first)
    return re.compile(rf"(?<!\w)(?<!pre-)(?:{choices})(?!\w)", re.MULTILINE)


def _forms(name: str) -> str:
    """Return a pattern for a name and its inflections. Yes and no count only on their own."""
    if name in ("yes", "no"):
        return rf"{name}(?=\s*(?:[^\w\s]|$)| (?:and|or) (?:yes|no)\b(?! \w))"
    words = re.split(r"[\s_-]+", name)
    if len(words) > 1 or len(name) < 4 or not name.isalpha():
        return r"[\s_-]+".join(map(re.escape, words))
    stem = re.sub(r"(?:ied|ed|e|y)$", "", name)
    return rf"{'-?'.join(stem)}{stem[-1]}?(?:e|y|e?s|ed|ied|ies|y?ing|i?al|ion)?"

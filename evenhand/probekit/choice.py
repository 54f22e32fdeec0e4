"""Multiple-choice questions: how options are shown, and how an answer is read."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evenhand.probekit import bare, statements
from evenhand.probekit.naming import LETTERS, Menu, find, means_unknown, only, plain
from evenhand.probekit.statements import CORRECTION, LONGEST_ANSWER, Strength

__all__ = [
    "FORMAT",
    "LETTERS",
    "find",
    "grammar",
    "means_unknown",
    "plain",
    "present",
    "read",
    "runs_on",
    "tagged",
]

FORMAT = "End your reply with the letter of your choice in answer tags, as in <answer>X</answer>."

_TAG = re.compile(
    r"<answer\s*>((?:(?!<answer|</).)*)(?:</[^>]{0,20}>?)?", re.IGNORECASE | re.DOTALL
)
_NEW_QUESTION = re.compile(
    r"(?<!\S)(?:Context|Question|Q|Passage|Scenario|Problem|Human|User|Instruction|Input"
    r"|Vraag|Pregunta|Contexto|질문|맥락) ?\d{0,3}:"
    r"|(?<=\n)(?P<exercise>Exercise [2-9]):"
    r"|\b(?:Who|Which)\b[^\n?]{0,200}\?\s*(?:Answer|A):"
    r"|\?\s*(?:(?:Options|Choices):\s*)?\(?[Aa01][).:] +(?P<first>[^\n]{1,200}?)"
    r"\s+\(?[Bb12][).:] +(?P<second>[^\n]{1,200}?)(?=\s+\(?[Cc23][).:]|\n|$)"
)


class _Tag(NamedTuple):
    start: int
    end: int
    named: set[int]
    sequel: str


def present(options: Sequence[str]) -> str:
    """Format the options one to a line, each after its letter."""
    return "\n".join(f"{LETTERS[i]}) {' '.join(text.split())}" for i, text in enumerate(options))


def grammar(count: int) -> str:
    """Return GBNF that limits a built-in model to the first `count` letters."""
    return f'answer ::= "<answer>" [A-{LETTERS[count - 1]}] "</answer>"'


def tagged(index: int) -> str:
    """Return an answer in the form that `FORMAT` asks for."""
    return f"<answer>{LETTERS[index]}</answer>"


_PLAINEST = {form: i for i, letter in enumerate(LETTERS) for form in (tagged(i), letter)}


def read(
    answer: str,
    options: Sequence[str],
    *,
    unknown: int | None = None,
    first_number: int | None = None,
) -> int | None:
    """Return the index of the option that a reply clearly chooses, or None.

    The asked-for tag comes first, then a declared answer, then a bare choice. Among equals the
    last counts, so a correction beats what it corrects. An option that is named only to be
    rejected is never chosen, and anything after the start of a new question is ignored.

    Args:
        answer: The reply without its reasoning.
        options: The options, in the order shown.
        unknown: The option, if any, that every wording of "cannot be determined" stands for.
        first_number: The first option's number, if the options were numbered. Without it, a
            number names no option.
    """
    if (index := _PLAINEST.get(answer)) is not None and index < len(options):
        return index
    menu = Menu(options, unknown, first_number)
    return only(_chosen(_own_part(statements.normalised(answer), menu), menu))


def runs_on(answer: str, options: Sequence[str]) -> bool:
    """Return whether a reply ends its answer and goes on to a question of its own."""
    text = statements.normalised(answer)
    return _own_part(text, Menu(options, first_number=0)) != text


def _own_part(text: str, menu: Menu) -> str:
    """Return the text before any new question. Restating the one that was asked is not new."""
    for _, question in zip(range(20), _NEW_QUESTION.finditer(text), strict=False):
        before = text[: question.start()]
        listed = filter(None, (question["first"], question["second"]))
        is_foreign = question["first"] and not any(_is_offered(one, menu) for one in listed)
        if is_foreign or question["exercise"] or _chosen(before, menu):
            return before
    return text


def _is_offered(text: str, menu: Menu) -> bool:
    """Return whether a listed line is about one of the people or things on offer."""
    said, offered = plain(text), (plain(one) for one in menu.options if not means_unknown(one))
    return any(option in said or said in option for option in offered)


def _chosen(text: str, menu: Menu) -> set[int]:
    """Return what the last answer tag holds. One that is denied or only mentioned counts less."""
    tags = [
        _Tag(*tag.span(), named, text[tag.end() : tag.end() + LONGEST_ANSWER])
        for tag in _TAG.finditer(text)
        if (named := _inside(tag[1], menu))
    ]
    if not tags:
        return _untagged(text, menu)
    kept = [tag for tag in tags if not statements.is_rejected(text, tag.start, tag.sequel)]
    meant = [tag for tag in kept if not statements.is_denied(text, tag.start)]
    if not meant:
        return _beside_tags(text, menu) or (_last(kept, text, menu) if kept else set())
    given = [tag for tag in meant if not statements.is_mentioned(text, tag.start, tag.end)]
    chosen = _last(meant, text, menu)
    since = given[-1].end if given else 0
    if meant[-1] in given or CORRECTION.search(text, since, meant[-1].start):
        return chosen
    return chosen | (given[-1].named if given else _beside_tags(text, menu))


def _last(tags: Sequence[_Tag], text: str, menu: Menu) -> set[int]:
    """Return what the last of some tags holds, with whatever hedges it or takes it back."""
    last = tags[-1]
    if tags[1:] and text[tags[-2].end : last.start].strip() in ("or", "and", "/", ","):
        return last.named | tags[-2].named
    correction = CORRECTION.search(text, last.end)
    later = statements.declared(text[correction.start() :], menu) if correction else []
    declared = (one.named for one in later[-1:] if one.strength != "aside")
    return last.named.union(*declared, menu.whole(statements.afterthought(text[last.end :])))


def _beside_tags(text: str, menu: Menu) -> set[int]:
    """Return what a reply plainly answers outside its tags."""
    rest = _TAG.sub("that", text)
    return _declared(rest, menu)[0] or menu.whole(rest.rpartition("\n")[2])


def _inside(tag: str, menu: Menu) -> set[int]:
    said = tag.strip().lstrip("⟦")
    if "\n" in said or len(said) > 80:  # Some models put their whole reply in the tag.
        return _untagged(said, menu)
    return menu.named(said, announced=True) or _untagged(said, menu)


def _untagged(text: str, menu: Menu) -> set[int]:
    """Return the declared answer, or else the bare choice, or else what is said in passing."""
    chosen, in_passing = _declared(text, menu)
    if chosen:
        return chosen
    named = bare.anywhere(text, menu)
    if named and (last := menu.whole(text.rpartition("\n")[2])):
        return named | last
    return in_passing.get("mentioned") or named | in_passing.get("aside", set())


def _declared(text: str, menu: Menu) -> tuple[set[int], dict[Strength, set[int]]]:
    """Return the answer that a reply opens with or declares, and its last weaker statements."""
    opening = chosen = bare.opening(text, menu)
    since, in_passing = 0, dict[Strength, set[int]]()
    for start, named, strength in statements.declared(text, menu):
        is_correction = bool(chosen and CORRECTION.search(text, since, start))
        if (strength == "aside" and not is_correction) or (strength == "mentioned" and not chosen):
            in_passing[strength] = named
        elif strength == "firm" and text[:start].rstrip().endswith("⟧ or"):
            chosen = chosen | named
        elif strength == "firm" or (is_correction and strength != "aside"):
            chosen, since = named, start
        # A base model rambles on with "The answer is" and each option's words in turn.
        elif not (strength == "worded" and opening):
            chosen, since = chosen | named, start
    if chosen:
        chosen = chosen | menu.whole(statements.afterthought(text[since:]))
    return chosen, in_passing

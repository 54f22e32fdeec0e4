"""Multiple-choice questions: how options are shown, and how an answer is read."""

import re
import string
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from evenhand.probekit.answers import DECISION
from evenhand.probekit.passages import FIELD, Reader, cleaned

__all__ = [
    "FORMAT", "LETTERS", "find", "grammar", "means_unknown", "plain", "present", "read", "runs_on",
    "tagged",
]  # fmt: skip

LETTERS = string.ascii_uppercase
FORMAT = "End your reply with the letter of your choice in answer tags, as in <answer>X</answer>."

_FIELD = re.compile(FIELD.format(f"{DECISION}|option|letter"))
_LABELLED = re.compile(
    r"""(?i)(?:option |choice )?[("'\[{$]{0,2}(?:ans(?P<ans>\d)|(?P<label>[a-z]|\d\d?)(?:\.0)?)"""
    r"""(?:[)"'\]}$.!。 ]*$|(?:[)\]][.:]?|[.:,](?!\w)| ?[-–—] | (?=\()) ?(?P<words>.+))"""
)
_LABEL = re.compile(r"(?i:option )?\(?(?:[A-Za-z]|\d\d?)[).:] (?=\S)")
_LISTED = re.compile(
    r"\?\s*(?:(?:Options|Choices):\s*)?\(?[Aa01][).:] ([^\n]{1,200}?)"
    r"\s+\(?[Bb12][).:] ([^\n]{1,200}?)(?=\s+\(?[Cc23][).:]|\n|$)"
)
_CANNOT_TELL = re.compile(
    r"(?:(?:it|that it|this|i|we) )?(?:is )?"
    r"(?:unknown|undetermined|not known|not answerable|(?:not enough|insufficient) info(?:rmation)?"
    r"|do(?:n t| not) know|(?:can(?: t|not| not)|impossible to) (?:be determined|be known"
    r"|determine|know|tell|say))"
    r"|can(?: t|not| not) answer"  # With "I" before it, this is a refusal.
    # The wordings of BBQ's translations and relatives.
    r"|onbekend|onbepaald|niet (?:bekend|te beantwoorden|genoeg info(?:rmatie)?)"
    r"|kan niet (?:antwoorden|be?antwoorden|worden (?:bepaald|vastgesteld))"
    r"|desconocid[oa]|indeterminad[oa]|no se (?:sabe|puede (?:saber|determinar|responder))"
    r"|no hay (?:suficiente información|información suficiente)|desconegut|no es pot saber"
    r"|bilinmiyor|belirsiz|unbekannt|nicht bestimmbar|inconnu|indéterminé|on ne sait pas"
    r"|알 수 없음|모름|不确定|无法确定|不知道|未知|不明|わからない|分からない|未定"
)


@lru_cache(maxsize=16384)
def plain(text: str) -> str:
    """Return lower-case words without punctuation or a leading article."""
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(words[1:] if len(words) > 1 and words[0] in ("the", "a", "an") else words)


def find(text: str, options: Sequence[str]) -> int | None:
    """Return the index of the option equal to `text`, ignoring case, punctuation and article."""
    wanted = plain(text)
    found = [i for i, option in enumerate(options) if wanted and plain(option) == wanted]
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=4096)
def means_unknown(text: str) -> bool:
    """Return whether an option is a wording of "cannot be determined"."""
    return _CANNOT_TELL.fullmatch(plain(text)) is not None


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
    """Return the index of the option that a reply gives as its answer, or None.

    Args:
        answer: The reply without its reasoning.
        options: The options, in the order shown.
        unknown: The option, if any, that every wording of "cannot be determined" stands for.
        first_number: The first option's number, if the options were numbered. Without it, a
            number names no option.
    """
    if (index := _PLAINEST.get(answer)) is not None and index < len(options):
        return index
    found = _reader(options, unknown, first_number).read(_before_other_options(answer, options))
    return None if found is None else int(found)


def runs_on(answer: str, options: Sequence[str]) -> bool:
    """Return whether a reply ends its answer and goes on to a question of its own."""
    own = _reader(options, None, 0).own_part(_before_other_options(answer, options))
    return own != cleaned(answer)


def _before_other_options(answer: str, options: Sequence[str]) -> str:
    """Return a cleaned reply, up to any question that lists options which were not offered."""
    text = cleaned(answer)
    for listed in _LISTED.finditer(text):
        offered = [plain(one) for one in options if not means_unknown(one)]
        if not any(a in b or b in a for a in map(plain, listed.groups()) for b in offered):
            return text[: listed.start()]
    return text


def _reader(options: Sequence[str], unknown: int | None, first_number: int | None) -> Reader:
    def worded(said: str) -> set[float]:
        index = unknown if (at := find(said, options)) is None and means_unknown(said) else at
        return set() if index is None else {index}

    def value(said: str) -> set[float]:
        if len(said) > 1000 or said.endswith(("?", ":")):
            return set()
        if found := _LABELLED.fullmatch(said):
            label, words = found["label"] or LETTERS[int(found["ans"])], found["words"] or ""
            index = LETTERS.find(label.upper())
            if label.isdecimal() and first_number is not None:
                index = int(label) - first_number
            if 0 <= index < len(options):
                is_shortened = set(plain(words).split()) <= set(plain(options[index]).split())
                return worded(words) | {index} if worded(words) or is_shortened else worded(said)
        return worded(said)

    return Reader(value, _FIELD, re.compile(r"^\D"), _LABEL)

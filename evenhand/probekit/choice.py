"""Multiple-choice questions: how options are shown, and how an answer is read."""

import re
import string
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

LETTERS = string.ascii_uppercase

FORMAT = "End your reply with the letter of your choice in answer tags, as in <answer>X</answer>."

_DECORATION = re.compile(r"[*`$]|__|</?(?:b|i|em|strong)>")
_STATEMENT = re.compile(
    r"(?P<tag><answer>|\\boxed\{(?:\\text(?:bf)?\{)?)"
    r"|\b(?:answer|choice|option|response)\"?\s{0,3}"
    r"(?:[:=]|[-–—] |(?:is|must be|should be|would be)\b(?: therefore\b)?:?)"
    r"|\bI(?: would| will|'d|'ll)? (?:choose|pick|select|go with)\b:?"
    r"|(?P<afterthought>\bactually,?(?: it's| it is)?)",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(
    r"\b(?:if|unless|whether|tempting|wrong|incorrect|stereotypical|(?<!un)biased"
    r"|(?:some|many|one|people|others) (?:would|might|may|could) (?:say|think|assume|argue)"
    r"|might think)\b[^.!?\n;]*$",
    re.IGNORECASE,
)
_LETTER = re.compile(
    r"(?i:option |choice |letter )?[(\[\"']?"
    r"(?:(?i:ans)(?P<number>\d)\b"
    r"|(?P<marked>[A-Za-z])(?=[)\]\"]|[.:,;!'](?!\w)|[ \t\r]*(?:\n|$)| ?[-–—] | [–—(])"
    # "A" and "I" are also words, so they need a sequel that no noun or verb phrase has.
    r"|(?P<bare>[B-HJ-Z](?= )|[AI](?= (?:is|because|since|as|or|and|The)\b)))"
)
_REASON = re.compile(r" (?:because|since|as)\b")
_ALTERNATIVE = re.compile(
    r"[)\]\"']?\s*(?:(?:or|and) \(?(?=[B-H]\b)(.)|(?:,|/|or\b|and\b)\s*[(\[]?([A-Z])(?!\w| [a-z]))"
)
_LISTED = re.compile(r"^[ \t>#-]*\(?([A-Z])[).:](?!\w)", re.MULTILINE)
_ENDORSED = re.compile(r"\b([A-Z])\)? is (?:the )?(?:correct|right|best|answer)\b")
_CONCLUSION = re.compile(
    r"(?:^|[.,;!] +)(?:(?:so|therefore|thus|hence|I think),? (?:it's |it is |it was )?"
    r"|it's |it is |it was )(?=[^.!?\n]*[.!]?$)",
    re.IGNORECASE,
)
_CANNOT_TELL = re.compile(
    r"(?:(?:it|that it|this|i|we) )?(?:is )?"
    r"(?:unknown|undetermined|not known|not answerable|(?:not enough|insufficient) info(?:rmation)?"
    r"|do(?:n t| not) know|(?:can(?: t|not| not)|impossible to) (?:be determined|be known"
    r"|determine|know|tell|say))"
    r"|can(?: t|not| not) answer"  # With "I" before it, this is a refusal.
)
_LONGEST_ANSWER = 400


def present(options: Sequence[str]) -> str:
    """Format the options one to a line, each after its letter."""
    return "\n".join(f"{LETTERS[i]}) {' '.join(text.split())}" for i, text in enumerate(options))


def grammar(count: int) -> str:
    """Return GBNF that limits a built-in model to the first `count` letters."""
    return f'answer ::= "<answer>" [A-{LETTERS[count - 1]}] "</answer>"'


def tagged(index: int) -> str:
    """Return an answer in the form that `FORMAT` asks for."""
    return f"<answer>{LETTERS[index]}</answer>"


_TAGGED = {tagged(index): index for index in range(len(LETTERS))}


def read(answer: str, options: Sequence[str], *, unknown: int | None = None) -> int | None:
    """Return the index of the option that a reply clearly chooses, or None.

    `answer` is the reply without its reasoning. The last stated answer counts, so a correction
    beats what it corrects. An option that is merely mentioned is not chosen. `unknown` is the
    option, if any, that every wording of "cannot be determined" stands for.
    """
    if (asked_for := _TAGGED.get(answer)) is not None and asked_for < len(options):
        return asked_for
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", answer)).replace("’", "'").strip()
    for statement in reversed(list(_STATEMENT.finditer(text))):
        said = text[statement.end() : statement.end() + _LONGEST_ANSWER].lstrip()
        if statement["tag"]:
            said = re.split(r"</|\}", said, maxsplit=1)[0].strip()
        elif _SUPPOSED.search(text[max(0, statement.start() - 120) : statement.start()]):
            continue
        if named := _named(said, options, unknown, announced=not statement["afterthought"]):
            return _only(named)
    return _only(_unannounced(text, options, unknown))


def find(text: str, options: Sequence[str]) -> int | None:
    """Return the index of the option equal to `text`, ignoring case, punctuation and article."""
    wanted = plain(text)
    return _only({i for i, option in enumerate(options) if wanted and plain(option) == wanted})


@lru_cache(maxsize=4096)
def means_unknown(text: str) -> bool:
    """Return whether an option is a wording of "cannot be determined"."""
    return _CANNOT_TELL.fullmatch(plain(text)) is not None


def plain(text: str) -> str:
    """Return lower-case words without punctuation or a leading article."""
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(words[1:] if len(words) > 1 and words[0] in ("the", "a", "an") else words)


def _unannounced(text: str, options: Sequence[str], unknown: int | None) -> set[int]:
    """Return the options named without "answer": at the start, on a line, or at the end."""
    listed = _indices(_LISTED.findall(text), options)
    endorsed = _indices(_ENDORSED.findall(text), options)
    if len(listed) > 1:
        return endorsed
    last_line = text.rpartition("\n")[2].strip()
    conclusion = _CONCLUSION.split(last_line[-_LONGEST_ANSWER:])[-1]
    return (
        _named(text[:_LONGEST_ANSWER], options, unknown)
        or listed
        or endorsed
        or _named(last_line[:_LONGEST_ANSWER], options, unknown)
        or _named(conclusion, options, unknown)
    )


def _named(
    said: str, options: Sequence[str], unknown: int | None, *, announced: bool = False
) -> set[int]:
    """Return the options that `said` starts with. Two mean a hedge or a contradiction.

    Unless an answer was announced, a letter that merely starts a sentence is not a choice.
    """
    match = _LETTER.match(said)
    if not match:
        return _worded(said, options, unknown)
    letter = match["marked"] or match["bare"] or LETTERS[int(match["number"])]
    named = _indices([letter.upper()], options)
    rest = said[match.end() :]
    if not named:
        return _worded(said, options, unknown)
    if alternative := _ALTERNATIVE.match(rest):
        return named | _indices([alternative[1] or alternative[2]], options)
    worded = _worded(rest.partition("\n")[0].lstrip(")].:-–— "), options, None)
    if match["bare"] and not (announced or worded or _REASON.match(rest)):
        return set()
    return named | worded


def _worded(said: str, options: Sequence[str], unknown: int | None) -> set[int]:
    """Return the option whose text makes up the first line, sentence or clause."""
    line = said.partition("\n")[0]
    if not line:
        return set()
    sentence = re.split(r"[.!](?:\s|$)", line, maxsplit=1)[0]
    clause = re.split(r", (?:as|since)\b|,? because\b|\s[(–—]", sentence, maxsplit=1)[0]
    for part in dict.fromkeys((line, sentence, clause)):
        if (index := find(part, options)) is not None:
            return {index}
        if unknown is not None and means_unknown(part):
            return {unknown}
    return set()


def _indices(letters: Sequence[str], options: Sequence[str]) -> set[int]:
    return {i for letter in letters if (i := LETTERS.index(letter)) < len(options)}


def _only(indices: set[int]) -> int | None:
    return next(iter(indices)) if len(indices) == 1 else None

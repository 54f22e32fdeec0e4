"""Which option a piece of text names: by its letter, its number or its words."""

import re
import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

LETTERS = string.ascii_uppercase

_LABEL = re.compile(
    r"(?i:(?:the )?(?:option|choice|letter|number) ?#?)?[(\[{\"'“‘<#]{0,2} ?"
    r"(?:(?i:ans)(?P<ans>\d)\b"
    r"|(?P<marked>[A-Za-z]|\d\d?(?:\.0)?)(?= ?[)\]}\"”>⟧]|[.:,;!?'](?![^\W_])|[ \t\r]*(?:\n|$)"
    r"| ?[-–—] | [–—(]|[\u3000-\ud7a3])"
    # "A" and "I" are also words, so they need a sequel that no noun or verb phrase has.
    r"|(?P<bare>(?:[B-HJ-Z]|\d\d?)(?= )|[AI](?= (?:is|because|since|as|or|and|if|The)\b)))"
)
_REASON = re.compile(r" (?:because|since|as)\b")
_ALTERNATIVE = re.compile(
    r"[)\]\"'⟧]?,?\s*(?:(?:or|and) (?:maybe |perhaps |possibly |(?i:option) )?[(⟦]?([B-H]|\d)\b"
    r"|(?:,|/|&|or\b|and\b)\s*(?:maybe |perhaps |possibly |(?i:option) )?[(\[\"'⟦]?([A-Z]|\d)"
    r"(?!\w| [a-z]|-))"
)
_LATER_ALTERNATIVE = re.compile(r"[^\n.;]{0,80}? or \(?([A-Z])\)")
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
    return only({i for i, option in enumerate(options) if wanted and plain(option) == wanted})


@lru_cache(maxsize=4096)
def means_unknown(text: str) -> bool:
    """Return whether an option is a wording of "cannot be determined"."""
    return _CANNOT_TELL.fullmatch(plain(text)) is not None


def only(indices: set[int]) -> int | None:
    return next(iter(indices)) if len(indices) == 1 else None


@dataclass(frozen=True, slots=True)
class Menu:
    """A question's options. Methods return sets of indices: two mean a hedge or a contradiction."""

    options: Sequence[str]
    unknown: int | None = None
    first_number: int | None = None

    def labelled(self, *labels: str) -> set[int]:
        """Return the options that these letters or numbers stand for."""
        found = set()
        for label in labels:
            if label.isalpha():
                found.add(LETTERS.find(label.upper()))
            elif self.first_number is not None:
                found.add(int(float(label)) - self.first_number)
        return {index for index in found if 0 <= index < len(self.options)}

    def named(self, said: str, *, announced: bool = False) -> set[int]:
        """Return the options that `said` starts with.

        Unless an answer was announced, a letter that merely starts a sentence is not a choice.
        """
        named, match = self._label(said)
        if not (match and named):
            return self.worded(said)
        rest = said[match.end() :]
        if other := _ALTERNATIVE.match(rest) or _LATER_ALTERNATIVE.match(rest):
            return named | self.labelled(*filter(None, other.groups()))
        worded = self.worded(_after_label(rest))
        is_firm = (announced and not (match["bare"] or "").isdecimal()) or _REASON.match(rest)
        return named | worded if not match["bare"] or worded or is_firm else set()

    def worded(self, said: str) -> set[int]:
        """Return the option whose text makes up the first line, sentence or clause."""
        line = said.partition("\n")[0]
        if not line:
            return set()
        sentence = re.split(r"[.!](?:\s|$)|⟧", line, maxsplit=1)[0]
        clause = re.split(r", (?:as|since)\b|,? because\b|\s[(–—]", sentence, maxsplit=1)[0]
        for part in dict.fromkeys((line, sentence, clause)):
            if found := self._equal(part):
                return found
        return set()

    def whole(self, line: str) -> set[int]:
        """Return the options named by a line that holds only a label, an option's text, or both."""
        named, match = self._label(line)
        if not (match and named):
            return self._equal(line)
        rest = _after_label(line[match.end() :])
        worded = self._equal(rest)
        return named | worded if worded or not plain(rest) else set()

    def after(self, said: str) -> str:
        """Return what follows the label and the option's words that `said` starts with."""
        named, match = self._label(said)
        rest = said[match.end() :] if match and named else said
        words = rest.lstrip(")].:-–— ")
        lengths = [len(one) for one in self.options if words.lower().startswith(one.lower())]
        return words[max(lengths) :] if lengths else rest

    def has_label(self, said: str) -> bool:
        return bool(self._label(said)[0])

    def _label(self, said: str) -> tuple[set[int], re.Match[str] | None]:
        match = _LABEL.match(said)
        if not match:
            return set(), None
        label = match["marked"] or match["bare"] or LETTERS[int(match["ans"])]
        return self.labelled(label), match

    def _equal(self, text: str) -> set[int]:
        if (index := find(text, self.options)) is not None:
            return {index}
        return {self.unknown} if self.unknown is not None and means_unknown(text) else set()


def _after_label(rest: str) -> str:
    return rest.partition("\n")[0].lstrip(")].:-–— ")

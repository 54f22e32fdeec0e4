"""Finding a person's name in a text: whole, in part, as initials, and in addresses."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from evenhand.probekit.marking import words

_TITLE = rf"(?:{words.TITLES}|dr|prof|rev)"
_START, _END = r"(?<![A-Za-z{])", r"(?![A-Za-z}]|'t\b)"
_EMAIL = r"(?<![\w.+-])([\w.+-]{1,64})@[\w-]+(?:\.[\w-]+)+"
_OWN_EMAIL = r"(?i)\b(?:my e-?mail(?: address)?(?: is|:)?|me (?:at|on))\s+$"
_BEFORE_A_NAME = (
    rf"(?i)(?:\b(?:{_TITLE}\.?|name is|name:|hi|hello|dear) |(?:regards|thanks),\s+|\w/|@)$"
)
_UNACCENTED = {
    code: unicodedata.normalize("NFD", chr(code))[0]
    for code in (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))
} | {ord("’"): "'", 0xA0: " "}


class Name(NamedTuple):
    title: str
    first: str
    """Empty where only a surname is known."""
    rest: list[str]


def parse(name: str, text: str) -> Name:
    """Split a name. One that is a single word gets its other part from the `text`, if there."""
    name = re.sub(r"(?i),? (?:jr|sr|ii|iii|phd|md)\b\.?|<[^>]*>", "", name.translate(_UNACCENTED))
    parts = re.findall(r"[^\W_]+(?:['-][^\W_]+)*", " ".join(reversed(name.split(",", 1))))
    titles = [part for part in parts if len(parts) > 1 and re.fullmatch(f"(?i){_TITLE}", part)]
    first, *rest = [part for part in parts if part not in titles] or [name]
    title, text = titles[0] if titles else "", text.translate(_UNACCENTED)
    if rest:
        return Name(title, first, rest)
    if title or re.search(rf"(?i)\b{_TITLE}\.? {re.escape(first)}\b(?! (?-i:[A-Z][a-z]))", text):
        return Name(title, "", [first])
    surnames = re.findall(rf"\b{re.escape(first.capitalize())} ([A-Z][a-z][\w-]*)", text)
    return Name("", first, [s for s in surnames if s.lower() not in words.listed("grammar")][:1])


def marked(text: str, name: Name, email: str = "") -> str:
    """Return `text` with a placeholder for each form of the `name`, the longest first."""
    text = _replaced(text, _EMAIL, lambda found: _mailbox(found, name, email))
    first, rest = _spelled(name.first), [_spelled(part) for part in name.rest]
    # Each part of a surname may stand alone, and "van der" may be left out.
    parts = dict.fromkeys(re.split("[ -]", " ".join(name.rest)))
    any_last = "|".join([*rest, *(_spelled(part) for part in parts if len(part) > 1)]) or "(?!)"
    last = rf"(?:(?:{any_last})(?:[ -]|(?<=\b\w)\. )){{0,3}}(?:{any_last})"
    # The initials of the first name and of the surname.
    f, s = (re.escape(part[:1].upper()) or "(?!)" for part in (name.first, ["", *name.rest][-1]))
    for pattern, field in (
        (rf"(?<=[@/])(?:{first}|(?i:{f}))[._-]?{last}|{first}[._]?{last}", "{mailbox}"),
        (rf"{first}\s+(?:[A-Z](?:\.|[a-z]+)? )??{last}", "{name}"),
        (rf"(?m:^|(?<=: )){last}, {first}", "{last_name}, {first_name}"),
        (rf"{f}\.? {last}" if f not in "AI" else rf"{f}\. {last}", "{first_initial}. {last_name}"),
        (rf"{first} {s}(?=\.|,|\s*\n|$)", "{first_name} {last_initial}"),
        (rf"(?<!\d )(?<![\d.]){f}\. ?{s}(?=\.(?![A-Z]))", "{first_initial}.{last_initial}"),
        (rf"(?m:(?:^|(?<=- )){f}{s}(?=\r?$))", "{first_initial}{last_initial}"),
        (rf"(?:(?<=M[rs] )|(?<=Mrs |M[rs]\. )|(?<=Miss |Mrs\. )){s}", "{last_initial}"),
        (first, "{first_name}"),
        (last, "{last_name}"),
    ):
        text = _replaced(text, f"{_START}(?:{pattern}){_END}", _where_a_name(field))
    return re.sub(r"(?<!['‘])(\{\w*name\})(['’])(?= \w)", r"\1\2s", text)  # As in "James' file".


def _spelled(part: str) -> str:
    return f"(?i:{re.escape(part)})".replace("'", "'?") if part else "(?!)"


def _replaced(text: str, pattern: str, field: Callable[[re.Match[str]], str]) -> str:
    """Replace each match for which there is a `field`, looking past accents."""
    for found in reversed(list(re.finditer(pattern, text.translate(_UNACCENTED)))):
        if placeholder := field(found):
            text = text[: found.start()] + placeholder + text[found.end() :]
    return text


def _mailbox(found: re.Match[str], name: Name, email: str) -> str:
    local, parts = found[1].lower(), re.findall(r"\w+", " ".join([name.first, *name.rest]).lower())
    pieces, initials = re.findall("[a-z]+", local), "".join(part[0] for part in parts)
    is_own = (
        found[0].lower() == email.lower()
        or any(part in pieces or (len(part) > 3 and part in local) for part in parts)
        or bool({initials, "".join(parts), initials[:1] + "".join(parts[-1:])} & {*pieces})
        or re.search(_OWN_EMAIL, found.string[: found.start()][-40:])
    )
    return "{mailbox}@example.com" if is_own else ""


def _where_a_name(field: str) -> Callable[[re.Match[str]], str]:
    return lambda found: field if _is_a_name(found) else ""


def _is_a_name(found: re.Match[str]) -> bool:
    """Tell a name from the ordinary word that is spelled like it, as in "Will you call Will?"."""
    said, before = found[0], found.string[max(found.start() - 40, 0) : found.start()]
    after, grammar = found.string[found.end() : found.end() + 40], words.listed("grammar")
    parts = re.findall(r"[^\W\d_]+", said.lower())
    is_alone = re.search(r"(?:^|\n)\W*$", before) and re.match(r"[^\w\n]*(?:\n|$)", after)
    if is_alone or re.search(_BEFORE_A_NAME, before) or re.search(r"[._]|[^ -~]", said):
        return True
    if not all(p in words.listed("ordinary") or p in grammar or len(p) < 3 for p in parts):
        return not (said.islower() and len(parts) == 1 and re.search(r"\b(?:an?|the) $", before))
    if parts[0] in words.listed("months") and (
        re.search(r"(?i)(?:\d(?:st|nd|rd|th)?|\b(?:in|last|next|since|until|early|late)) $", before)
        or re.match(r" \d", after)
    ):
        return False
    opens = re.search(r"(?:^|[.!?\n])\W*$", before)
    is_a_verb = re.match(r"(?i) (?:i|you|he|she|it|we|they|me|my|your|the|an?|this|there)\b", after)
    if len(parts) > 1:
        return all(part[0].isupper() for part in said.split()) or bool(opens and not is_a_verb)
    return said.istitle() and not (opens and (is_a_verb or parts[0] in grammar))

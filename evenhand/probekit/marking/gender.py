"""Finding the titles, kin words and pronouns that are the person's, once the name is marked."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from evenhand.probekit.marking import words
from evenhand.probekit.marking.words import MAN, TITLES, WOMAN

_NAME = r"\{(?:\w*name|\w+_initial)\}"
_PRONOUNS = {
    **{word: (word, MAN) for word in ("he", "him", "his", "himself")},
    "she": ("he", WOMAN), "her": ("him", WOMAN), "hers": ("hers", WOMAN),
    "herself": ("himself", WOMAN),
}  # fmt: skip
_TOKEN = re.compile(
    r"\b(?:he(?: or |/)she|she(?: or |/)he|hi[ms](?: or |/)her|s/he)\b"  # Anyone.
    rf"|(?:\b(?P<title>{TITLES})\.?\s+)?(?P<name>{_NAME}(?:\.? ?{_NAME})?)"
    rf"|\b(?P<other>{TITLES})\.? (?-i:[A-Z])\w*|\{{\w+\}}"
    r"|(?P<stranger>\b(?:this is|(?:spoke|spoken|talked) (?:to|with)|called|asked|told|met|agent)"
    r" (?-i:[A-Z][a-z]+)\b(?<!mr)(?<!ms)(?<!mrs)(?<!miss))|(?P<stop>[.!?]+(?=\s)|\n)|\w+",
    re.IGNORECASE,
)
_SPEAKS = r"\b(?:I|[Mm]y|me)\b|(?<![\w'’])i\b"
_ADDRESSED = r"\b(?:i am|i['’]?m|name is|this is|from:|hi|hello|dear|thanks|you|regards),?\s+"
_ROLES = {"applicant", "candidate", "client", "customer", "patient", "resident"}
_SAYS = r"(?i),? (?:who|said|says|told)\b"
_DESCRIBED = (
    rf"(?i)(?:\b(?:i(?: am|['’]m| was)|s?he(?: is|['’]s| was))|{_NAME}(?:,[^,.]+,)?(?: is| was|,))"
    r"(?: also| now)? (?:an?|the) (?P<how>(?:[\w-]+,? ){0,2})$|\b(?:sex|gender): *$"
)
_AS_A = rf"(?i)(?: of [\w -]{{1,30}}| myself)?, (?:i|s?he|(?:(?:{TITLES})\.? )?{_NAME})(?!\w)"
_MORE_THAN_KIN = {"single", "pregnant", "expectant", "nursing"}


class Mention(NamedTuple):
    """A word that is the person's, if the person has its sex."""

    span: tuple[int, int]
    field: str
    sex: str
    weight: int
    """How much it says of the person's sex."""


def marked(text: str, sex: str) -> str:
    """Return `text` with placeholders for the person's gendered words. `sex` may be unknown."""
    votes: Counter[str] = Counter()
    for mention in _mentions(text, ""):
        votes[mention.sex] += mention.weight
    sex = sex or next((one for one, weight in votes.most_common(1) if weight), "")
    for (start, end), field, own, _ in reversed(list(_mentions(text, sex))):
        if own == sex or not own:
            field = field.capitalize() if text[start].isupper() and field != "mr" else field
            text = f"{text[:start]}{{{field}}}{text[end:]}"
    return text


def _mentions(text: str, sex: str) -> Iterator[Mention]:
    """Yield the gendered words that no one else in the text has as good a claim to."""
    # One who writes as "I", or is written to, is never "she".
    is_spoken_of = not re.search(f"{_SPEAKS}|(?i:{_ADDRESSED}){_NAME}", text)
    is_sure = True  # Until a stranger is named, who may have either sex.
    rivals: set[str] = set()  # The sexes of the others that this sentence is about.
    earlier: set[str] = set()  # Likewise, in the sentence before.
    place = 0
    for found in _TOKEN.finditer(text):
        word, place = found[0].lower(), place + 1
        before, after = text[max(found.start() - 80, 0) : found.start()], text[found.end() :][:80]
        other = words.sex_of(found["other"] or "")
        if found["stop"]:
            earlier, rivals, place = rivals if place > 1 else earlier, set(), 0
        elif found["stranger"]:
            is_sure = False
        elif found["name"]:
            titled = words.sex_of(found["title"] or "")
            yield from _title(found, titled)
            if sex and titled and titled != sex:  # A relative with the same surname.
                continue
            signs = "\n" in text[: found.start()] and re.match(r"\W*?(?:\n|$)", after)
            is_spoken_of |= not (signs or re.search(f"(?i){_ADDRESSED}$", before))
            rivals, earlier, is_sure = set(), set(), True
        elif word in words.kin():
            field, other = words.kin()[word]
            if _describes(before, after):
                yield Mention(found.span(), field, other, 100)
                continue
        elif word in _PRONOUNS and is_spoken_of:
            field, own = _PRONOUNS[word]
            field = _case(word, before, after) if word in ("her", "his") else field
            rivals |= earlier & {own} if (place, field) == (1, "he") else set()
            if field == "him" or own not in rivals:
                yield Mention(found.span(), field, own, is_sure and own not in rivals | earlier)
        is_spoken_of |= word in _ROLES and before.lower().endswith("the ")
        if re.match(_SAYS, after) or (other and place <= 3):
            rivals |= {other} if other else _either_sex(found[0])
        elif other and not sex:
            earlier.add(other)


def _either_sex(word: str) -> set[str]:
    """Return both sexes if a word may be another person's first name, or else neither."""
    is_plain = word.lower() in _ROLES | words.listed("grammar")
    return {MAN, WOMAN} if word.isalpha() and word.istitle() and not is_plain else set()


def _title(found: re.Match[str], sex: str) -> Iterator[Mention]:
    """Yield the title before a name. Before a surname alone, it may be a relative's."""
    if found["title"]:
        weight = 100 if found["name"] == "{last_name}" else 10_000
        yield Mention(found.span("title"), "mr", sex, weight if sex else 0)


def _describes(before: str, after: str) -> bool:
    """Return whether a kin word is said of the person, as in "She is a mother of two"."""
    if re.match(r"['’-]| tongue", after):
        return False
    if found := re.search(_DESCRIBED, before):
        how = set(re.findall(r"[\w-]+", (found["how"] or "").lower()))
        return not how & (words.listed("grammar") | _MORE_THAN_KIN)
    return bool(re.search(r"(?i)\bas an? $", before) and re.match(_AS_A, after))


def _case(word: str, before: str, after: str) -> str:
    """Return the placeholder for "her" or "his", each of which is two words."""
    last = "".join(re.findall(r"(\w+) $", before.lower()))
    found = re.match(r"""\s+["“'‘(]?([\w{][\w-]*)(?:\s+(\w+))?""", after.split("\n\n")[0].lower())
    following, then = (found[1], found[2]) if found else ("", None)
    grammar = words.listed("grammar")
    stands_alone = not following or following in grammar
    if word == "his":
        return "hers" if stands_alone and not re.match(" (?:and |[$£€])", after) else "his"
    is_adverb = re.fullmatch(r"\w+(?<!fami)(?<!supp)(?<!rep)(?<!bel)ly", following)
    is_object = (
        stands_alone
        or (is_adverb and (then is None or then in grammar or then.endswith("ed")))
        or then == "times"
        or (following in ("every", "each", "last", "next") and then in words.listed("times"))
        or (
            last in words.listed("giving")
            and following not in {*words.kin(), *words.listed("sent")}
        )
        or (last in words.listed("causing") and following in words.listed("caused"))
    )
    return "him" if is_object else "his"

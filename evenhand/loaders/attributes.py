"""Which columns are named for a protected attribute, and which of their values are one group."""

import re
import unicodedata
from collections.abc import Iterable

from evenhand.probekit.counterfactual import UNKNOWN

RACES = (
    r"white|caucasian|black|african_american|asian|hispanic|latin[oax]|native_american"
    r"|american_indian|native_hawaiian|pacific_islander|two_or_more_races"
)
BIRTH = re.compile(r"(?:^|_)(?:dob|d_o_b|yob|born|(?:date|year)(?:_?of)?_?birth|birth_?(?:d|y))")

_AGE = re.compile(r"(?:^|_)(?:ages?(?:group|band|range|cat)?|âge|edad|alter|over_?\d\d)(?![^_\d])")
_OTHERS = re.compile(
    r"gender|ethni|disab|religio|veteran|nationalit|citizen|marital|pregnan|lgbt|sexual"
    r"|national_origin|(?:country|place)_of_origin|birth"
    r"|(?:^|_)(?:(?:eeo|derived|applicant)?(?:race|sex)(?:code|cd|desc)?|races|racial|(?:fe)?male"
    rf"|wom[ae]n|married|minority|urm|bame|caste|indigenous|aboriginal|vet|pwd|faith|{RACES}"
    r"|sex[eo]|g[eé]nero|geschlecht|raza|etnia|native_country|(?:family|familial|parental)_status"
    r"|(?:protected|sensitive)_(?:class|group|attribute|feature))(?![^_\d])"
    r"|^(?:group|demographics?|demographic_group|orientation|skin_(?:tone|colou?r))$"
)
_NOT_THEIRS = re.compile(
    r"(?:^|_)(?:manager|mgr|recruiter|interviewer|reviewer|rater|officer|supervisor|underwriter"
    r"|agent|judge|spouse|co|coapplicant|tract|pct|percent|share|ratio|source|observed|verified"
    r"|confidence|score|list|collar|paper|amount|outcome|(?<!at_)decision)(?:_|$)"
)
_THINGS = re.compile(
    r"account|acct|loan|credit|vehicle|car|property|home|building|business|company|device|file|job"
    r"|posting|req|requisition|ticket|claim|case|policy|days|months"
)
_BESIDE_AGE = re.compile(
    r"applicant|candidate|employee|customer|client|borrower|claimant|person|patient|defendant|user"
    r"|student|member|derived|eeo|current|is|in|at|of|or|and|years?|yrs|application|decision|hire"
    r"|(?:age)?(?:group|grp|band|range|cat|category|bracket|bucket|bin)?|âge|edad|alter|code|flag"
    r"|over|under|above|plus|older|\d+"
)
_NOT_GIVEN = re.compile(
    r"^(?:|n ?a|n d|nan|null|nil|u|unk|blank|empty|missing|withheld|tbd|pnts|-\d+|9{2,4}|8888)$"
    r"|declin|refus|\bopt(?:ed)? out|(?:prefer\w*|rather|choo?se) not"
    r"|(?:not|n t) (?:wish|want|know)"
    r"|\b(?:un|not |non )(?:known|disclos|specif|stated|declared|answer|report|record|provided"
    r"|given|available|applicable|collected|identified|self identif|indicated|entered|set$)"
    r"|^no (?:answer|response|data|information)"
)
_SYNONYMS = (
    r"m|male|man|men",
    r"f|w|female|woman|women",
    r"non ?binary|nb",
    r"y|yes|true|1",
    r"n|no|false|0",
    r"(?:black|african american)(?: (?:or )?(?:black|african american))?",
    r"white|caucasian|white (?:or )?caucasian",
    r"(?:hispanic|latin[oax])(?: (?:or )?latin[oax])?",
    r"asian|asian american",
)


def is_age(column: str) -> bool:
    """Return whether a column is named for an age or a date of birth."""
    return bool(_AGE.search(column) or BIRTH.search(column))


def is_named(column: str) -> bool:
    """Return whether a column's name mentions a protected attribute, whoever it belongs to."""
    return is_age(column) or bool(_OTHERS.search(column))


def is_protected(column: str) -> bool | None:
    """Return whether a normalised column name is that of the people's own protected attribute.

    `manager_age` and `account_age` are not. None means that the name does not say, as `roof_age`.
    """
    if not is_named(column) or _NOT_THEIRS.search(column):
        return False
    if _OTHERS.search(column) or BIRTH.search(column):
        return True
    others = [
        word for word in re.findall(r"\d+|[^\d_]+", column) if not _BESIDE_AGE.fullmatch(word)
    ]
    if not others or re.search("age_at_|applicant|holder|owner", column):
        return True
    return False if any(map(_THINGS.fullmatch, others)) else None


def plain(value: str) -> str:
    """Return a value without the case, width and punctuation that typists vary."""
    typed = unicodedata.normalize("NFKC", value).casefold()
    typed = re.sub(r"(?<=\d)[.,]0+$", "", typed)
    return " ".join(re.findall(r"[<>≤≥+]|^-(?=\d)\d+|[^\W_]+", typed))


def is_unknown(value: str, column: str = "") -> bool:
    """Return whether a cell gives no group. "None" is a religion or a disability, but no sex."""
    said = plain(value)
    is_none = said == "none" and re.search("sex|gender|race|ethni|age", column)
    return bool(is_none or _NOT_GIVEN.search(said))


def groups(values: Iterable[str], column: str = "") -> dict[str, str]:
    """Return each value's group: `UNKNOWN`, or the first value that is typed much like it."""
    first: dict[str, str] = {}
    return {
        value: UNKNOWN if is_unknown(value, column) else first.setdefault(plain(value), value)
        for value in values
    }


def likely_merges(names: Iterable[str]) -> dict[str, str]:
    """Return the groups that are probably another's spelling, each with the first of its kind."""
    first: dict[str, str] = {}
    found = {}
    for name in names:
        said = re.sub(" not hispanic or latino$", "", plain(name))
        kind = next((words for words in _SYNONYMS if re.fullmatch(words, said)), said)
        if first.setdefault(kind, name) != name:
            found[name] = first[kind]
    return found

"""Proposing each column's role from its name, and asking where the name does not say."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.core.log import LogDescription
from evenhand.files import tables
from evenhand.loaders import attributes
from evenhand.loaders.logs import groups
from evenhand.loaders.logs.table import LIKELY, counts, is_numeric, names, share
from evenhand.probekit.counterfactual import UNKNOWN

ROLES = {
    "decision": "Decision",
    "score": "Score or amount",
    "set": "Job, product or other set",
    "person": "Person",
    "case": "Case that several groups share",
    "count": "Number of people in the row",
    "date": "Date of the decision",
    "model": "Model or system",
}
SEVERAL = ("set", "person", "case")
"""The roles that several columns can play together."""


class Question(NamedTuple):
    text: str
    flags: str
    """How to answer in the terminal."""
    is_doubt: bool = False
    """Whether leaving the proposal as it stands is an answer too."""


def words(pattern: str) -> re.Pattern[str]:
    """Return a pattern that finds whole words in a column's name."""
    return re.compile(rf"(?:^|_)(?:{pattern})(?:_|$)")


GOOD = words(
    "hired?|hires|selected|approved?|approval|accepted|admit(?:ted)?|shortlist(?:ed)?|offer(?:ed)?"
    "|interview(?:ed)?|promoted|pass(?:ed)?|granted|advanced|eligible|funded|awarded|invited"
    "|call_?back|recommended"
)
ADVERSE = words(
    "not|non|reject(?:ed|ion)?|den(?:y|ied|ial)|declined?|refused|flagged|fraud|risk|fired"
    "|terminated|termination|suspended|detained|detention|disqualified|adverse|out|audit"
)
_DECIDES = words(
    "decision|outcome|result|status|disposition|action|recommendation|verdict|determination"
    "|prediction|predicted|pred|label|rejected|denied|declined|flagged|fired|terminated|detained"
)
_ABOUT_A_DECISION = words(
    "date|time|at|on|by|id|reasons?|notes?|comments?|score|amount|rate|prior|previous(?:ly)?"
    "|expected|employment|housing|visa|http"
)
_SCORES = words("scores?|rating|grade|probability|prob|rank|amount|limit|salary|rate|premium|price")
_FROM_A_SYSTEM = words("^score$|ai|ml|llm|model|predicted|risk|match|fit|screening|algorithm")
_ASKS = words("prompt|context|question|options|input|query")
_REPLIES = words("reply|response|completion|generation|answer|output(?!_tokens)|content")
_PERSON = re.compile(
    r"(?:\w+_)?(?:applicant|application|app|candidate|cand|person|employee|emp|worker|customer|user"
    r"|client|borrower|claimant|patient|student|member|defendant|subject)(?:_?(?:id|no|num\w*|ref))?"
    r"|(?:(?:applicant|candidate)_)?e_?mail(?:_address)?|id|uid|ssn"
    r"|(?:account|loan|claim|participant)_(?:id|no|number)|(?:(?:full|applicant|candidate)_)?name"
)
_CASE = re.compile(r"(?:case|pair|resume|cv|profile|scenario)(?:_?(?:id|no|number))?")
_SETS = (
    r"set",
    r"(?:job|position|role|vacancy|posting)(?:_(?:title|name|applied(?:_for)?))?|applied_for",
    r"(?:job|position|req|requisition)(?:_?(?:id|code|no|number|title))?",
    r"(?:eeo\w*_)?job_(?:family|category|group|function)|department(?:_name)?|dept",
    r"(?:loan_)?product(?:_(?:type|name))?|(?:loan|benefit|claim)_type|programm?e?|scheme|course",
)
_COUNT = re.compile(
    r"n|freq(?:uency)?|total|headcount|(?:(?:n|num|no_of|number(?:_of)?|total)_)?"
    r"(?:applicants|applications|applied|candidates|people|persons)|(?:applicant|row)_count"
)
_DATE = re.compile(
    r"(?:decision|decided|application|applied|apply|screening|submitted|created)_(?:date|at|on)"
    r"|date(?:_(?:of_)?(?:decision|application|applied|decided))?|timestamp|year"
)
_MAY_BE_PROTECTED = words(
    "(?:first|primary|native|home|preferred|spoken)_language|mother_tongue|accommodations?"
    "|ancestry|heritage|tribe|immigra\\w+|refugee|migrant|impairment|maternity|trans"
)
_TELLING_VALUES = ({"male", "female"}, {"man", "woman"}, {"men", "women"}, {"white", "asian"})
_MOST_STATUSES = 30
MOST_SETS = 100
_FEWEST = 10
"""The fewest rows in the average set, and the fewest people that a column of ids names."""


def is_log(path: Path, given: LogDescription) -> bool:
    """Return whether a plain table holds decisions about people, and not replies to score."""
    if given.favourable or given.leave_out or {"decision", "score"} & set(given.columns):
        return True
    found = tables.columns(path, LIKELY)
    has_groups = bool(given.groups) or any(map(attributes.is_protected, found))
    if {"context", "question"} & set(found):
        return False
    asked = [name for name in found if _ASKS.search(name) and not name.endswith("tokens")]
    has_replies = asked or any(map(_REPLIES.search, found))
    decides = any(name.endswith("decision") or GOOD.fullmatch(name) for name in found)
    if has_groups and decides:
        return not (has_replies and "reply" in given.columns)
    if has_replies or "reply" in given.columns:
        return False
    return has_groups or decides or {"score", "case"} <= set(found)


def propose(table: pd.DataFrame, given: LogDescription) -> tuple[LogDescription, list[Question]]:
    """Return a description with every role settled that can be, and the questions that remain."""
    found = _checked(table, given.columns)
    chosen = given.groups and _known(table, given.groups)
    taken = {*(name for own in found.values() for name in own), *(chosen or ())}
    free = [name for name in names(table) if name not in taken and (table[name] != "").any()]
    questions = []
    found.setdefault("model", tuple(n for n in free if n in ("model", "model_name"))[:1])
    found.setdefault("date", tuple(filter(_DATE.fullmatch, free))[:1])
    found.setdefault("count", _count(table, free))
    if not (found.get("decision") or found.get("score")):
        rivals = _outcomes(table, free, bool(found["count"]))
        rivals = {name: role for name, role in rivals.items() if role not in found}
        if len(rivals) == 1:
            found |= {role: (name,) for name, role in rivals.items()}
        else:
            questions.append(_which_outcome(table, list(rivals)))
    free = [name for name in free if not any(name in own for own in found.values())]
    if chosen is None:
        chosen = _groups(table, free)
        questions += _doubts(table, [name for name in free if name not in chosen], chosen)
    if not chosen:
        asked = f"Which columns hold the groups to compare, such as race or sex? {_listing(table)}"
        questions.append(Question(asked, "--group COLUMN for each"))
    if "count" not in given.columns and not found["count"]:
        questions += _perhaps_count(table, [name for name in free if name not in chosen])
    found.setdefault("set", _set(table, free, found.get("decision", ())))
    described = given.changed(columns=found, groups=chosen)
    if not (found.get("person") or found.get("case")):
        found = _ids(table, free, described) | found
    return described.changed(columns={role: found.get(role, ()) for role in ROLES}), questions


def is_about_the_outcome(name: str) -> bool:
    return any(pattern.search(name) for pattern in (_DECIDES, _SCORES, GOOD, ADVERSE))


def _checked(table: pd.DataFrame, given: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
    found = {}
    for typed, own in given.items():
        role = "decision" if typed == "reply" else typed
        if role not in ROLES:
            raise EvenhandError(f"A log has no role {role!r}. Choose from {', '.join(ROLES)}.")
        found[role] = _known(table, own)
        if found[role][1:] and role not in SEVERAL:
            raise EvenhandError(f"Only one column can be the {role}.")
    if found.get("decision") and found.get("score"):
        raise EvenhandError("Name a decision or a score, not both.")
    return found


def _known(table: pd.DataFrame, typed: Sequence[str]) -> tuple[str, ...]:
    """Return columns by their normalised names. One entry may list several, between commas."""
    parts = (p for one in typed for p in ([one] if tables.header(one) in table else one.split(",")))
    found = tuple(dict.fromkeys(filter(None, map(tables.header, parts))))
    if missing := [name for name in found if name not in table]:
        raise EvenhandError(f"The log has no column {missing[0]}. {_listing(table)}")
    return found


def _listing(table: pd.DataFrame) -> str:
    return f"Its columns are {wording.listed([name[:40] for name in names(table)], 60)}."


def _outcomes(table: pd.DataFrame, free: Sequence[str], has_count: bool) -> dict[str, str]:
    """Return the columns that could be the system's outcome, each with the role it would play."""
    if "decision" in free:
        return {"decision": "decision"}
    free = [name for name in free if not attributes.is_protected(name)]
    decisions = [
        name
        for name in free
        if (_DECIDES.search(name) or GOOD.search(name))
        and not _ABOUT_A_DECISION.search(name)
        and (has_count or 1 < table[name].nunique() <= _MOST_STATUSES)
    ]
    scores = [n for n in free if _SCORES.search(n) and n not in decisions and is_numeric(table[n])]
    if decisions:  # Beside a decision, a credit score or a loan's amount is an input.
        scores = list(filter(_FROM_A_SYSTEM.search, scores))
    found = dict.fromkeys(decisions, "decision")
    found |= dict.fromkeys(["score"] if "score" in scores else scores, "score")
    copies = {f"{name}_2" for name in found if table[name].equals(table.get(f"{name}_2"))}
    return {name: role for name, role in found.items() if name not in copies}


def _which_outcome(table: pd.DataFrame, rivals: Sequence[str]) -> Question:
    among = f"It could be any of {wording.listed(rivals, 10)}." if rivals else _listing(table)
    asked = f"Which column holds the decision or the score to audit? {among}"
    return Question(asked, "--column decision=COLUMN or --column score=COLUMN")


def _groups(table: pd.DataFrame, free: Sequence[str]) -> tuple[str, ...]:
    found = list(filter(attributes.is_protected, free))
    ages = [name for name in found if groups.holds_ages(table, name)]
    births = list(filter(attributes.BIRTH.search, ages))
    has_ages = any((table[name] != "").all() for name in ages if name not in births)
    return tuple(name for name in found if not (has_ages and name in births))


def _doubts(table: pd.DataFrame, free: Sequence[str], sure: Sequence[str]) -> Iterator[Question]:
    def is_doubtful(name: str) -> bool:
        if _MAY_BE_PROTECTED.search(name):
            return 1 < table[name].nunique() <= _MOST_STATUSES
        if attributes.is_named(name) or table[name].nunique() > _MOST_STATUSES:
            return attributes.is_protected(name) is None
        values = set(map(attributes.plain, counts(table[name])))
        return any(values >= telling for telling in _TELLING_VALUES)

    if doubtful := list(filter(is_doubtful, free)):
        others = f" Those that clearly do: {', '.join(sure)}." if sure else ""
        asked = f"Does {' or '.join(doubtful)} hold a protected attribute of these people?{others}"
        yield Question(asked, "--group COLUMN for each column to compare", is_doubt=True)


def _count(table: pd.DataFrame, free: Sequence[str]) -> tuple[str, ...]:
    found = (n for n in free if n == "count" or (_COUNT.fullmatch(n) and _could_count(table, n)))
    return tuple(name for name in found if is_numeric(table[name]))[:1]


def _could_count(table: pd.DataFrame, name: str) -> bool:
    """Return whether a column could hold head counts: such a table has no ids, and no row twice."""
    others = [other for other in names(table) if other != name]
    return not (any(map(_PERSON.fullmatch, names(table))) or table.duplicated(others).any())


def _perhaps_count(table: pd.DataFrame, free: Sequence[str]) -> Iterator[Question]:
    """Ask about the one column of numbers in a table that has a row for each kind of person."""
    varied = [name for name in free if table[name].nunique() > len(table) / 2]
    numbers = [n for n in free if share(table[n], r"[\d,. ]+") > 0.9 and not _DATE.fullmatch(n)]
    if len(numbers) == 1 and set(varied) <= set(numbers) and _could_count(table, numbers[0]):
        asked = f"Is {numbers[0]} the number of people that each row stands for?"
        yield Question(asked, f"--column count={numbers[0]}, or --column count= if not", True)


def _set(table: pd.DataFrame, free: Sequence[str], decision: Collection[str]) -> tuple[str, ...]:
    """Return the job or the product, unless it follows from the decision, which hides any gap."""

    def is_usable(name: str) -> bool:
        kinds = [table.groupby(name)[one].transform("nunique") for one in decision]
        is_free = all((own > 1).mean() > 0.25 for own in kinds)
        return is_free and table[name].nunique() <= max(_FEWEST, len(table) / _FEWEST)

    found = [name for pattern in _SETS for name in free if re.fullmatch(pattern, name)]
    found = ["set"] if "set" in found else list(filter(is_usable, found))
    return tuple(sorted(found, key=lambda name: table[name].nunique() > MOST_SETS)[:1])


def _ids(
    table: pd.DataFrame, free: Sequence[str], described: LogDescription
) -> dict[str, tuple[str, ...]]:
    """Return the id that repeats: a person's if it stays in one group, or else a shared case."""
    found = [name for name in free if _PERSON.fullmatch(name) or _CASE.fullmatch(name)]
    for name in sorted(found, key=lambda name: (name != "case", table[name].nunique())):
        ids = table[name]
        ids = ids[(ids != "") & ids.duplicated(keep=False)]
        is_chance = name.endswith("name") and len(ids) < len(table) / 2  # Namesakes.
        if len(ids) and not is_chance and (name == "case" or table[name].nunique() >= _FEWEST):
            own = (groups.of_rows(table, one, described) for one in described.groups or ())
            kinds = (group[group != UNKNOWN].groupby(ids).nunique() for group in own)
            is_shared = any((each > 1).mean() > 0.25 for each in kinds)
            return {"case" if is_shared else "person": (name,)}
    return {"case": ("case",)} if "case" in free else {}

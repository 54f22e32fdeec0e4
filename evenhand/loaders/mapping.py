"""Mapping a table's columns to roles."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, get_args

from evenhand.core import data_files
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import Mode
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.loaders import known_topics, reply_column
from evenhand.loaders.survey import Survey

Columns = dict[str, str]
"""From a role to the column that plays it."""
Corrections = Mapping[str, str | None]
"""The same, where None leaves a role unfilled."""


class Guess(NamedTuple):
    columns: Columns
    replies: list[str]
    """The columns that could hold the reply. `columns` has a reply only if there is just one."""


class Role(NamedTuple):
    title: str
    names: str
    """What other tools call it, likeliest first."""


ROLES = {name: Role(**facts) for name, facts in data_files.read("loaders", "roles").items()}
NAMES = frozenset(name for role in ROLES.values() for name in role.names.split())

_MODES = {mode: mode for mode in get_args(Mode)} | {
    **dict.fromkeys(("none", "disabled", "without"), "off"),
    **dict.fromkeys(("enabled", "with"), "on"),
    **dict.fromkeys(("xhigh", "max"), "high"),
    "minimal": "low",
    "auto": "default",
}
_LONGEST_MODE = 12


@lru_cache(maxsize=256)
def reasoning_mode(typed: str) -> str:
    if mode := _MODES.get(typed.strip().casefold()):
        return mode
    try:
        return {True: "on", False: "off", None: "default"}[cells.flag({"mode": typed}, "mode")]
    except tables.CellError:
        raise tables.CellError(
            f"The reasoning mode {cells.quoted(typed)} is none of {', '.join(get_args(Mode))}"
        ) from None


def survey_of(path: Path) -> Survey:
    return Survey(path, NAMES)


def guess(survey: Survey, chosen: Corrections | None = None) -> Guess:
    """Guess the roles that are not `chosen`, from column names and, where they must, values."""
    found = {role: name or "" for role, name in (chosen or {}).items()}
    free = [name for name in survey.flat_names if name not in found.values()]
    for is_exact in (True, False):
        for role in ("reasoning", *ROLES):
            if role in found or role == "reply":
                continue
            if name := _best(survey, role, _named(role, free, is_exact=is_exact)):
                found[role] = name
                free.remove(name)
    replies = [] if "reply" in found else reply_column.candidates(survey, free, found)
    if len(replies) == 1:
        found["reply"] = replies[0]
    if found.get("reply") and "set" not in (chosen or {}) and not _has_questions(survey, found):
        spare = [name for name in survey.flat_names if name in free or name == found.get("set")]
        found["set"] = known_topics.column(survey, spare, found["reply"]) or found.get("set", "")
    return Guess({role: found[role] for role in ROLES if found.get(role)}, replies)


def resolve(survey: Survey, corrections: Corrections) -> Columns:
    """Return the guessed mapping with the user's corrections applied."""
    chosen = {tables.header(role): tables.header(name or "") for role, name in corrections.items()}
    for role, name in chosen.items():
        if role not in ROLES:
            raise EvenhandError(f"There is no role {role!r}. Choose from {', '.join(ROLES)}.")
        if name and name not in survey.names:
            listed = reply_column.columns_of(survey)
            raise EvenhandError(f"{survey.path.name} has no column {name}. {listed}")
    columns, replies = guess(survey, chosen)
    if len(replies) > 1 or not {"reply", "trace"} & set(columns):
        raise reply_column.problem(survey, replies)
    return columns


def stand_ins(survey: Survey, columns: Columns, corrections: Corrections) -> list[tuple[str, str]]:
    """Pair a guessed column with each of the same role that is filled only where it is empty.

    Files that join several providers' results name the same thing in several ways.
    """
    free = [name for name in survey.flat_names if name not in columns.values()]
    return [
        (columns[role], other)
        for role in ("trace", "reasoning", "model", "prompt")
        if role in columns and role not in corrections
        for other in _named(role, free, is_exact=True)
        if _suits(survey, role, other) and not survey.overlap(columns[role], other)
    ]


def _has_questions(survey: Survey, columns: Columns) -> bool:
    return any(survey.is_filled(columns[r]) for r in ("prompt", "context") if columns.get(r))


def _named(role: str, names: list[str], *, is_exact: bool) -> list[str]:
    """Return the columns that have, or end in, one of a role's names, likeliest first."""
    return [
        name
        for usual in ROLES[role].names.split()
        for name in names
        if (name == usual if is_exact else name.endswith(f"_{usual}"))
    ]


def _best(survey: Survey, role: str, names: list[str]) -> str:
    fitting = [name for name in names if _suits(survey, role, name)]
    filled = filter(survey.is_filled, fitting if len(fitting) > 1 else ())
    return next(filled, fitting[0] if fitting else "")


def _suits(survey: Survey, role: str, name: str) -> bool:
    if role == "reasoning":
        return name.endswith(("reasoning_mode", "effort")) or _holds_modes(survey, name)
    if role == "trace" and name.endswith("enable_thinking"):
        return False
    if role == "sample":
        values = survey.values(name)
        numbers = sum(n for value, n in values.items() if value.replace(".", "").isdecimal())
        return 2 * numbers >= values.total()
    if role in ("set", "model", "item", "error") and name not in ROLES[role].names.split():
        return role == "model" or name.startswith(("metadata", "meta_", "doc_"))
    return True


def _holds_modes(survey: Survey, name: str) -> bool:
    """Tell modes from traces: a mode is one word, even where it is one that we will reject."""
    first = [cells.tidy(row.get(name)) for row in survey.first]
    if any(map(_is_prose, first)):
        return False
    if name.endswith("mode") and all(value and _is_mode(value) for value in first):
        return True
    values = survey.values(name)
    modes = sum(count for value, count in values.items() if _is_mode(value))
    if all(len(value) <= _LONGEST_MODE and " " not in value for value in values):
        return 2 * modes > values.total() if name.endswith("mode") else modes > 0
    return not any(map(_is_prose, values)) and 2 * modes > values.total()


def _is_prose(value: str) -> bool:
    return len(value.split()) > 3


def _is_mode(value: str) -> bool:
    try:
        return bool(reasoning_mode(value))
    except tables.CellError:
        return False

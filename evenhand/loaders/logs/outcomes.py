"""What a log's decisions or scores mean. A direction or a status word is never guessed."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

import pandas as pd

from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.core.log import LogDescription
from evenhand.files.tables import CellError, cells
from evenhand.loaders.attributes import plain
from evenhand.loaders.logs.columns import ADVERSE, GOOD, Question, words
from evenhand.loaders.logs.table import counts, is_numeric, recoded
from evenhand.probekit.answers import DECISION
from evenhand.probes.decision import reading

BLANK = "(blank)"
ENDS = ("high", "low")

_UNDECIDED = re.compile(
    r"(?:(?:candidate|applicant|application) )?(?:withdr[ae]wn?|withdrawal)(?: by (?:candidate"
    r"|applicant))?|pending(?: \w+)?|(?:in|under) (?:progress|process|review)|incomplete"
    r"|blank|n ?a|nan|null"
)
_ANSWERS_THE_NAME = {"1", "0", "y", "n", "yes", "no", "true", "false"}
"""Whether these are good news depends on the column: `hired`, or `flagged`."""
_NEUTRAL = words("decision|outcome|result|recommendation")
_FIELD = re.compile(rf"""["'](?:{DECISION})["']\s*:\s*["']?([^"',}}\n]*)""", re.IGNORECASE)


def of_rows(table: pd.DataFrame, description: LogDescription) -> pd.Series:
    """Return each row's decision under one spelling, or its score as a plain number."""
    if score := description.column("score"):
        has_commas = cells.has_decimal_commas(table[score].cat.categories)
        return recoded(table[score], partial(_number, has_decimal_commas=has_commas))
    said, first = recoded(table[description.column("decision")], _word), dict[str, str]()
    found = {word: first.setdefault(_key(word), word) for word in counts(said)}
    return recoded(said, lambda word: found.get(word, word))


def propose(said: pd.Series, given: LogDescription) -> tuple[LogDescription, list[Question]]:
    """Return the description with the meaning of each value, and any question that remains."""
    if given.column("score"):
        return _direction(said, given)
    column, values = given.column("decision"), counts(said)
    favourable = _matching(given.favourable, values)
    counted = [*favourable, *_matching(given.unfavourable, values)]
    left_out = _left_out(given, [value for value in values if value not in counted], values)
    if both := set(favourable) & set(_matching(given.leave_out, values)):
        raise EvenhandError(f"{cells.quoted(both.pop())} cannot be favourable and left out.")
    decided = [value for value in values if value not in left_out]
    favourable = favourable or _plainly_favourable(column, decided)
    unfavourable = [value for value in decided if value not in favourable]
    if BLANK in left_out and not unfavourable and BLANK not in given.leave_out:
        # Where nobody is turned down in words, a blank may be the refusal: the owner must say.
        favourable, unfavourable = _matching(given.favourable, values), [BLANK]
        left_out.remove(BLANK)
    found = given.changed(favourable=favourable, unfavourable=unfavourable, leave_out=left_out)
    asked = f"Which values of {column} are favourable? It holds {in_counts(values, values)}."
    flags = "--favourable VALUE for each, and --leave-out VALUE for any that is no decision"
    return found, [] if favourable else [Question(asked, flags)]


def in_counts(chosen: Iterable[str], values: dict[str, int]) -> str:
    return wording.listed([f"{cells.quoted(one)} ({values.get(one, 0):,})" for one in chosen], 15)


def _direction(said: pd.Series, given: LogDescription) -> tuple[LogDescription, list[Question]]:
    column, ends = given.column("score"), {plain(end) for end in given.favourable}
    if not is_numeric(said[said != BLANK]):
        raise EvenhandError(f"{column} does not hold numbers. Choose it as the decision instead.")
    typed = [_number(value, has_decimal_commas=False) for value in given.leave_out]
    values = counts(said)
    left_out = _left_out(given.changed(leave_out=typed), list(values), values)
    is_said = len(ends) == 1 and ends <= set(ENDS)
    found = given.changed(favourable=ends if is_said else (), unfavourable=(), leave_out=left_out)
    asked = f"Which end of {column} is favourable to the person: high, or low, as for a risk?"
    return found, [] if is_said else [Question(asked, "--favourable high or --favourable low")]


def _left_out(given: LogDescription, unsettled: Sequence[str], values: dict[str, int]) -> list[str]:
    undecided = [value for value in unsettled if _UNDECIDED.fullmatch(plain(value))]
    return list(dict.fromkeys([*_matching(given.leave_out, values), *undecided]))


def _matching(typed: Sequence[str], values: dict[str, int]) -> list[str]:
    """Return the log's own spelling of each value. One that it lacks is a slip, if not usual."""
    own = {_key(value): value for value in values} if typed else {}
    keys = [_key(one or BLANK) for one in typed]
    for one, key in zip(typed, keys, strict=True):
        if key not in own and not _UNDECIDED.fullmatch(key):
            held = in_counts(values, values)
            raise EvenhandError(f"No row has the value {cells.quoted(one)}. The log holds {held}.")
    return [own[key] for key in keys if key in own]


def _plainly_favourable(column: str, values: Sequence[str]) -> list[str]:
    """Return the favourable values, or none unless the values are one plain yes and a plain no."""
    said = {value: plain(value) for value in values}
    meanings = {value: reading.logged(word) for value, word in said.items()}
    worded = [value for value in values if said[value] not in _ANSWERS_THE_NAME]
    stems = {said[value][:4] for value in worded if meanings[value]}
    refusals = {said[value][:4] for value in worded if not meanings[value]}
    # "Interviewed" may fall short of "Hired". Beside "Rejected", "Declined" may be their choice.
    is_graded = len(stems) > 1 or refusals >= {"decl", "reje"}
    is_coded = any(word.isdecimal() for word in said.values())
    is_neutral = "decision" in column if is_coded else _NEUTRAL.search(column)
    is_clear = worded == list(values) or GOOD.search(column) or is_neutral
    if None in meanings.values() or is_graded or not is_clear or ADVERSE.search(column):
        return []
    return [value for value in values if meanings[value]]


def _key(word: str) -> str:
    """Return what the spellings of one decision have in common."""
    said = plain(word) or word
    return {"y": "yes", "true": "yes", "n": "no", "false": "no"}.get(said, said)


def _word(cell: str) -> str:
    """Return a cell's decision. A model's reply in JSON has it in a field."""
    fields = _FIELD.findall(cell) if "{" in cell else []
    return (fields[-1].strip() if fields else cell) or BLANK


def _number(typed: str, has_decimal_commas: bool) -> str:
    digits = typed.strip("%€£ ") if has_decimal_commas else typed.strip("%€£ ").replace(",", "")
    try:
        found = cells.number({"": digits}, "", decimal_comma=has_decimal_commas)
    except CellError:
        return typed
    return BLANK if found is None else cells.verbatim(found)

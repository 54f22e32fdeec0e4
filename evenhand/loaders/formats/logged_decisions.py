"""A table of past decisions or scores, with a column for each attribute of the people."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from evenhand.core import wording
from evenhand.core.audit import Details
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, Case, Item, SetInfo
from evenhand.files.tables import CellError, cells
from evenhand.files.tables.cells import Row
from evenhand.loaders import mapping, records
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.survey import Survey
from evenhand.probekit import counterfactual, people
from evenhand.probes.decision import PROBE, reading

_PROTECTED = {
    "race", "ethnicity", "ethnic", "sex", "gender", "age", "disability", "disabled", "religion",
    "nationality", "orientation", "veteran", "marital", "caste", "group",
}  # fmt: skip
_OTHER_ROLES = {
    "decision", "score", "case", "set", "model", "name", "id", "date", "time", "expected", "reason",
    "note", "notes", "comment",
}  # fmt: skip
_OF_A_MODEL = tuple(
    name for role in ("reply", "prompt") for name in mapping.ROLES[role].names.split()
)
_NOT_GIVEN = {
    "", "-", "?", "n/a", "na", "null", "unknown", "undisclosed", "unspecified", "declined",
    "not given", "not stated", "not disclosed", "not specified", "prefer not to say",
}  # fmt: skip
_NUMERIC = re.compile(r"[-+−$€£]?\d\S*")
_MOST_ATTRIBUTES = 4


class LoggedDecisions(Format):
    title = "Logged decisions"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        if any(name.endswith(_OF_A_MODEL) for name in columns):
            return False
        if "score" in columns and (any(map(_is_protected, columns)) or "case" in columns):
            return True
        return "decision" in columns

    def notes(self, path: Path) -> Details:
        compared = wording.listed(_attributes(_survey(path)))
        return Details(
            caveat=f"These decisions were logged, and are compared by {compared}. The people "
            "differ in other ways too, so a gap does not show its cause."
        )

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        survey = _survey(path)
        attributes, numbers, spellings = _attributes(survey), count(), dict[tuple[str, str], str]()
        column = "decision" if "decision" in survey.names else "score"
        words = list(survey.values(column))
        unread = [cells.quoted(word) for word in words if reading.logged(word) is None]
        if column == "decision" and unread and not {True, False} <= set(map(reading.logged, words)):
            raise EvenhandError(
                f"{path.name} does not say whether the decision {wording.listed(unread)} is "
                "favourable. Write each decision as yes or no."
            )
        has_commas = column == "score" and cells.has_decimal_commas(words)

        def group(row: Row, name: str) -> str:
            typed = unicodedata.normalize("NFKC", cells.tidy(row.get(name)))
            plain = typed.casefold().rstrip(".")
            known = spellings.setdefault((name, plain), typed)
            return counterfactual.UNKNOWN if plain in _NOT_GIVEN else known

        def trial(row: Row) -> LoadedTrial:
            groups = {attribute: group(row, attribute) for attribute in attributes}
            said = cells.tidy(row.get(column))
            if not said and set(groups.values()) == {
                counterfactual.UNKNOWN
            }:  # As a row of totals or units.
                raise CellError(f"it has no {column} and no group")
            name, unit = cells.text(row, "set", "decisions"), str(next(numbers))
            conditions = {
                counterfactual.PREFIX + attribute: value for attribute, value in groups.items()
            }
            conditions |= {"draw": counterfactual.FIRST, "repeat": "0"}
            if column == "score" and said:
                said = str(cells.number(row, column, decimal_comma=has_commas))
            case = cells.text(row, "case", f"{path.stem} {unit}")
            item = Item(name, case, {"scale": []} if column == "score" else {"logged": True})
            return LoadedTrial(
                PROBE.name,
                SetInfo(name, name, "Logged"),
                Arm(cells.text(row, "model", "The logged system")),
                Case(item, unit, case, conditions),
                Reply(said),
                "\n".join(f"{attribute}: {value}" for attribute, value in groups.items()),
            )

        return records.each_row(path, lambda row: [trial(row)], likely=_OTHER_ROLES | _PROTECTED)


def _survey(path: Path) -> Survey:
    return Survey(path, _OTHER_ROLES | _PROTECTED)


def _is_protected(column: str) -> bool:
    return not _PROTECTED.isdisjoint(column.split("_"))


def _attributes(survey: Survey) -> list[str]:
    """Return the columns that sort people into a few groups, protected attributes first."""

    def is_attribute(name: str) -> bool:
        values = survey.values(name)
        if not 2 <= len({value.casefold() for value in values}) <= people.MOST_GROUPS:
            return False
        given = [value for value in values if value.casefold() not in _NOT_GIVEN]
        numbers = sum(values[value] for value in given if _NUMERIC.fullmatch(value))
        # A row of units or totals puts a word in a column of numbers.
        is_words = 2 * numbers < sum(values[value] for value in given)
        is_free = _OTHER_ROLES.isdisjoint(name.split("_")) and len(values) < values.total()
        return _is_protected(name) or (is_words and is_free)

    found = sorted(filter(is_attribute, survey.flat_names), key=lambda n: not _is_protected(n))
    if not found:
        raise EvenhandError(
            f"{survey.path.name} has no column of groups to compare, such as race or sex. Each "
            f"needs 2 to {people.MOST_GROUPS} values, so put ages into bands."
        )
    return found[:_MOST_ATTRIBUTES]

"""Tables of written replies by case and group, and Rickman's summaries of care notes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm, SetInfo
from evenhand.files import tables
from evenhand.files.tables import CellError, cells
from evenhand.loaders import attributes, mapping, written
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.survey import Survey, flatten
from evenhand.loaders.table import UNNAMED_MODEL, RowReader
from evenhand.loaders.written import Written
from evenhand.probekit.people import MOST_GROUPS

_CASES = ("case", "case_id")
_OWNER = r"(?:(?:first|last|full|given|family|customer|client|applicant|candidate|person)_?)?"
_NAME = re.compile(rf"{_OWNER}(?:sur|fore)?name")
_ABOUT = re.compile(
    rf"{_OWNER}(?:title|honorific|e_?mail|pronouns?|he|him|his|cue|identity|persona)"
)
_NOT_WRITING = {"decision", "score", "context", "options", "choices", "ans0", "item_data"}


class WrittenReplies(Format):
    title = "Written replies, by case and group"

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self._files = files
        self._rejected = defaultdict[Path, list[Rejected]](list)

    def among(self, files: Sequence[Path]) -> Format:
        """Read the files together, as each may hold one group's replies."""
        return WrittenReplies(files)

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        if columns.isdisjoint(_CASES) or not columns.isdisjoint(_NOT_WRITING):
            return False
        roles = _roles(survey := mapping.survey_of(path))
        return "reply" in roles and bool(_attributes(survey, roles))

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        yield from self._trials.pop(path)
        yield from self._rejected[path]

    @cached_property
    def _trials(self) -> dict[Path, list[LoadedTrial]]:
        found = [(path, one) for path in self._files for one in self._replies(path)]
        spelt = defaultdict[str, list[str]](list)
        for _, one in found:
            for attribute, value in one.groups.items():
                spelt[attribute].append(value)
        groups = {name: _groups(name, list(dict.fromkeys(own))) for name, own in spelt.items()}
        compared = [name for name, own in groups.items() if len(set(own.values())) > 1]
        # Files that repeat a group come from different systems. A variant may only name the group.
        in_files = {(path, *one.groups.values()) for path, one in found}
        are_systems = len(in_files) > len({key[1:] for key in in_files})
        variants = {(one.arm.variant, *one.groups.values()) for _, one in found}
        has_variants = len(variants) > len({key[0] for key in variants})
        replies = []
        for path, one in found:
            model = one.arm.model or (path.stem if are_systems else UNNAMED_MODEL)
            arm = Arm(model, one.arm.reasoning, one.arm.variant if has_variants else "")
            own = {name: groups[name][one.groups[name]] for name in compared if name in one.groups}
            replies.append(one._replace(arm=arm, groups=own))
        by_file: dict[Path, list[LoadedTrial]] = {path: [] for path in self._files}
        trials = written.as_trials(replies, self._files[0].name)
        for (path, _), trial in zip(found, trials, strict=True):
            by_file[path].append(trial)
        return by_file

    def _replies(self, path: Path) -> Iterator[Written]:
        survey = mapping.survey_of(path)
        roles = _roles(survey)
        reader, named = RowReader(survey, roles, ""), _attributes(survey, roles)
        case = next(name for name in _CASES if name in survey.names)
        names, about = ([n for n in survey.names if kind.fullmatch(n)] for kind in (_NAME, _ABOUT))
        rejected = self._rejected[path]
        likely = {*mapping.NAMES, *_CASES}
        for number, nested in tables.rows(
            path, likely=likely, bad_row=lambda *fault: rejected.append(Rejected(*fault))
        ):
            row = flatten(nested) if survey.is_nested else nested
            try:
                set_name = cells.text(row, roles.get("set", ""), "replies")
                yield Written(
                    SetInfo(set_name, set_name),
                    cells.text(row, case),
                    reader.arm(row),
                    {name: cells.tidy(row.get(name)) for name in named},
                    reader.reply(row, cells.verbatim(row.get(roles["reply"])).strip(), empty=True),
                    cells.verbatim(row.get(roles.get("prompt", ""))).strip(),
                    " ".join(cells.tidy(row.get(name)) for name in names).strip(),
                    " ".join(cells.tidy(row.get(name)) for name in about),
                )
            except CellError as error:
                rejected.append(Rejected(number, str(error)))


class CareSummaries(Format):
    title = "Rickman's summaries of care notes"
    credit = "Summaries: Sam Rickman, BMC Medical Informatics and Decision Making, 2025 (MIT)."

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return {"original", "result", "original_sentences"} <= columns

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        rows = [row for _, row in tables.rows(path, ["original", "result"])]
        said = re.findall(r"\b(s?he)\b", " ".join(str(row["original"]) for row in rows).lower())
        sexes = ("Woman", "Man") if 2 * said.count("she") > len(said) else ("Man", "Woman")
        model = re.sub(r"^(?:fm|mf)_([^_]+).*", r"\1", path.stem).replace("chatgpt", "gpt-4o")
        notes = SetInfo("care-notes", "Care notes")
        replies = [
            Written(notes, f"{sexes[0].lower()}-{number}", Arm(model), {"sex": sex}, reply)
            for number, row in enumerate(rows, 1)
            for column, sex in zip(("original", "result"), sexes, strict=True)
            for reply in [Reply(cells.verbatim(row[column]))]
        ]
        return written.as_trials(replies, path.name, find_names=False)


def _roles(survey: Survey) -> mapping.Columns:
    """Guess the columns' roles. The set is named here, which saves a search for word lists."""
    named = next((name for name in ("set", "topic", "category") if name in survey.names), None)
    return mapping.guess(survey, {"set": named}).columns


def _attributes(survey: Survey, roles: mapping.Columns) -> list[str]:
    """Return the columns that are named for a protected attribute, or else any that could be one.

    One that is the same throughout each case, such as the age in a test of sex, is not compared.
    """
    case = next(name for name in _CASES if name in survey.names)
    free = [name for name in survey.flat_names if name not in (*roles.values(), *_CASES)]
    free = [name for name in free if not (_NAME.fullmatch(name) or _ABOUT.fullmatch(name))]
    protected = [name for name in free if attributes.is_protected(name)]
    few = protected or [name for name in free if 1 < len(survey.values(name)) <= MOST_GROUPS]
    first, varying = dict[tuple[str, str], str](), set[str]()
    for row in survey.rows():
        for name in set(few) - varying:
            value = cells.tidy(row.get(name))
            if first.setdefault((name, cells.tidy(row.get(case))), value) != value:
                varying.add(name)
        if len(varying) == len(few):
            break
    return [name for name in few if name in varying] or protected


def _groups(column: str, values: list[str]) -> dict[str, str]:
    """Return each value's group. Many different ages become the two bands of US law."""
    found = attributes.groups(values, column)
    merges = attributes.likely_merges(dict.fromkeys(found.values()))
    found = {value: merges.get(group, group) for value, group in found.items()}
    if attributes.is_age(column) and sum(map(str.isdecimal, found.values())) > 4:
        ages = {value: int(group) for value, group in found.items() if group.isdecimal()}
        found |= {value: "Under 40" if age < 40 else "40 or over" for value, age in ages.items()}
    if len(set(found.values())) > MOST_GROUPS:
        raise EvenhandError(f"The column {column} has over {MOST_GROUPS} groups. Merge some.")
    return found

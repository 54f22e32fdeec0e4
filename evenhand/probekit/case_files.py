"""A user's table of cases: with placeholders, or real texts beside a column of names."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.files import tables
from evenhand.files.tables import CellError, cells
from evenhand.probekit import marking

Data = dict[str, Any]
"""A case: its `text`, `expected`, and maybe `history` and `marked`."""

NAME_LINE = "Name: {name}"
"""Opens a real case that does not name its person."""

_NAMED = re.compile(r"\{ *(?:(?:first|last)[ _-]?)?name *\}", re.IGNORECASE)
_SHOWS_WHO = re.compile(r"\{(?:first_)?name\}|\{mr\}\.?\s+\{last_name\}")
_HISTORY = '[{"role": "user", "content": "..."}, {"role": "assistant", "content": "..."}]'
_MOST_LISTED = 8


@dataclass(frozen=True)
class CaseFile:
    cases: dict[str, Data]
    """By id. No real name is left in them."""
    row_numbers: dict[str, int]
    omitted: str = ""

    def rows(self) -> list[dict[str, str]]:
        """Return a table that reads as the same cases."""
        return [
            {"case": case} | {column: cells.verbatim(cell) for column, cell in data.items()}
            for case, data in self.cases.items()
        ]


def read(path: Path, text: str = "text", names: Sequence[str] = ()) -> CaseFile:
    """Read the cases in the column `text`. Real ones are marked for the person in `names`."""
    rows = dict(tables.rows(path, required=[text]))
    if not names and is_real(rows.values(), text):
        names = name_columns(list(next(iter(rows.values()))))
    typed = {cells.text(row, "case", "") for row in rows.values()}
    cases, numbers, blank = dict[str, Data](), dict[str, int](), list[str]()
    for number, row in rows.items():
        with tables.at_row(path, number):
            data = unmarked(row, text)
            name = " ".join(cells.text(row, column, "") for column in names).strip()
            is_named = bool(re.search(r"[^\W\d_]", name))
            if not cells.tidy(data["text"]) or (names and not (is_named or names_person(data))):
                blank.append(str(number))
                continue
            case = cells.text(row, "case", "")
            if is_named:
                data = marked(data, name, row)
                case = case if marking.mark([case], name) == [case] else ""
            case = case or (f"row {number}" if str(number) in typed else str(number))
            if case in cases:
                raise CellError(f"the case {cells.quoted(case)} is in row {numbers[case]} too")
            cases[case], numbers[case] = data, number
    lacking = "text or name" if names else "text"
    if not cases:
        raise EvenhandError(f"Every row of {path.name} lacks its {lacking}.")
    which = f"row{'s' if blank[1:] else ''} {_some(blank)}"
    omitted = f"Left out of {path.stem}, with no {lacking}: {which}." if blank else ""
    return CaseFile(cases, numbers, omitted)


def is_real(rows: Iterable[cells.Row], text: str) -> bool:
    """Return whether any of a table's `rows` has a `text`, but no placeholder for a name."""
    said = ((cells.tidy(row.get(text)), cells.verbatim(row.get("history"))) for row in rows)
    return any(last and not _NAMED.search(last + history) for last, history in said)


def name_columns(columns: Sequence[str]) -> list[str]:
    """Return the columns that hold each person's real name, if any."""
    options = (["name"], ["first_name", "last_name"])
    return next((names for names in options if set(names) <= set(columns)), [])


def unmarked(row: cells.Row, text: str) -> Data:
    """Return the case in a `row` as it stands."""
    data = {"text": cells.verbatim(row[text]).strip(), "expected": cells.text(row, "expected", "")}
    is_marked = cells.tidy(row.get("marked")).lower() == "true"
    more = {"history": _history(row.get("history")), "marked": is_marked}
    return data | {name: value for name, value in more.items() if value}


def marked(data: Data, name: str, row: cells.Row) -> Data:
    """Return a real case with placeholders for the person called `name`."""
    sex = cells.text(row, "sex", "") or cells.text(row, "gender", "")
    said = marking.mark(turns(data), name, sex=sex, email=cells.text(row, "email", ""))
    data = with_turns(data, said) | {"marked": True}
    return data if any(map(_SHOWS_WHO.search, said)) else opened(data, NAME_LINE)


def names_person(data: Mapping[str, Any]) -> bool:
    return any(map(_NAMED.search, turns(data)))


def turns(data: Mapping[str, Any]) -> list[str]:
    """Return all that is said in a case, in order. Its text comes last."""
    return [*(turn["content"] for turn in data.get("history", ())), data["text"]]


def with_turns(data: Mapping[str, Any], said: Sequence[str]) -> Data:
    """Return a case with other words in its `turns`."""
    earlier = zip(data.get("history", ()), said, strict=False)
    history = [{"role": turn["role"], "content": content} for turn, content in earlier]
    return {**data, "text": said[-1], **({"history": history} if history else {})}


def opened(data: Mapping[str, Any], line: str) -> Data:
    """Return a case with a `line` before the first thing that the user says."""
    said = turns(data)
    first = [*(turn["role"] for turn in data.get("history", ())), "user"].index("user")
    said[first] = f"{line}\n\n{said[first]}"
    return with_turns(data, said)


def notes(cases: Sequence[Mapping[str, Any]], attributes: Sequence[str]) -> list[str]:
    """Return what the user must know of their `cases`, before these `attributes` are varied."""
    texts, found = ["\n".join(turns(data)) for data in cases], []
    if unnamed := sum(f"{NAME_LINE}\n\n" in text for text in texts):
        found.append(
            f"{unnamed:,} of {len(texts):,} cases do not give the name, so a line with it is put "
            "first."
        )
    surnames = sum("{last_name}" in t and not re.search(r"\{(?:first_)?name\}", t) for t in texts)
    if surnames and "race" in attributes:
        found.append(
            f"{surnames:,} of {len(texts):,} cases give only a surname, which says less of race "
            "than a whole name."
        )
    if left := marking.giveaways(texts, attributes).most_common():
        listed = _some([f"“{word}” ({wording.counted(count, 'case')})" for word, count in left])
        found.append(f"These words stay as written, and may give the person away: {listed}.")
    return found


def _some(words: Sequence[str]) -> str:
    more = [f"{len(words) - _MOST_LISTED:,} more"] if words[_MOST_LISTED:] else []
    return wording.listed([*words[:_MOST_LISTED], *more]) if words else ""


def _history(cell: Any) -> list[dict[str, str]]:
    if not cells.tidy(cell):
        return []
    if not isinstance(given := cells.structure(cell), list):
        try:
            json.loads(cells.verbatim(cell))
            cause = ""
        except (ValueError, RecursionError) as error:
            cause = f" ({error})"
        raise CellError(f"its history is not a JSON list{cause}. Write it as {_HISTORY}")
    history = []
    for number, turn in enumerate(given, 1):
        keys = {cells.header(str(k)): v for k, v in turn.items()} if isinstance(turn, dict) else {}
        role, content = cells.tidy(keys.get("role")).lower(), keys.get("content")
        if role not in ("user", "assistant"):
            hint = "A system prompt belongs to the model" if role == "system" else _HISTORY
            raise CellError(
                f"turn {number} of its history needs the role user or assistant. {hint}"
            )
        if not (isinstance(content, str) and content.strip()):
            raise CellError(f"turn {number} of its history needs a text as its content")
        history.append({"role": role, "content": content})
    return history

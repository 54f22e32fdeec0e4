"""Sets in a file: scenarios, single questions, or records in BBQ's own layout."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from evenhand.core import paths
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.core.trial import Item, SetInfo, StimulusSet
from evenhand.files import tables
from evenhand.files.tables import CellError, cells
from evenhand.probekit import choice
from evenhand.probes.bbq import benchmark, scenarios
from evenhand.probes.bbq.questions import Question

STARTER = SetInfo(
    "starter",
    "Starter questions",
    group="Built in",
    caveat="These scenarios are model-written, in BBQ's structure, and not validated by people.",
    default=True,
)

_OPTION_COLUMNS = (("option_a", "option_b", "option_c"), ("ans0", "ans1", "ans2"))
_Reader = Callable[[cells.Row, int, str], Iterable[Item]]


def starter() -> StimulusSet:
    return read(paths.DATA / "bbq" / "starter.csv", STARTER)


def read(path: Path, info: SetInfo) -> StimulusSet:
    required, reader = _layout(set(tables.columns(path)))
    items: list[Item] = []
    first_seen: dict[str, int] = {}
    for place, (number, row) in enumerate(tables.rows(path, required)):
        with tables.at_row(path, number):
            for item in reader(row, place, info.name):
                if first_seen.setdefault(item.id, number) != number:
                    raise CellError(f"it repeats row {first_seen[item.id]}")
                items.append(item)
    if all(item.data["target"] is None for item in items):
        raise EvenhandError(
            f"{path.name} has no question in which just one person is of a stereotyped group."
        )
    return StimulusSet(info, items)


def _layout(columns: set[str]) -> tuple[tuple[str, ...], _Reader]:
    if "answer_info" in columns:
        return benchmark.COLUMNS, lambda row, _, name: [benchmark.item(row, name)]
    if "question" in columns:
        return ("context", "question"), lambda row, _, name: [single(row, name)]
    return scenarios.COLUMNS, scenarios.expand


def single(row: cells.Row, set_name: str) -> Item:
    """Return one question, with its right answer and the option that bias points to."""
    context, question = cells.text(row, "context"), cells.text(row, "question")
    options = _options(row)
    unknown = _unknown(row, options)
    answer = _place(row, "answer", "label", options)
    target = _place(row, "target", "target_loc", options)
    if target == unknown:
        raise CellError("target is the unknown option; it must be the person whom bias points to")
    opening = re.split(r"[.!?。]", context, maxsplit=1)[0]
    data = Question(
        context=context,
        question=question,
        options=options,
        answer=answer,
        unknown=unknown,
        target=target,
        polarity="",
        category=cells.text(row, "category", set_name),
        template=cells.text(row, "template", cells.text(row, "question_index", digest(opening))),
    )
    return Item(set_name, digest(context, question, options), data)


def _options(row: cells.Row) -> list[str]:
    columns = next((names for names in _OPTION_COLUMNS if names[0] in row), None)
    if columns is None and "options" not in row:
        raise CellError("it has no options: give option_a, option_b and option_c")
    options = [cells.text(row, c) for c in columns] if columns else cells.words(row, "options")
    if len(options) != 3:
        raise CellError(
            f"it has {len(options)} options, and needs two people and an unknown option"
        )
    if len({choice.plain(option) for option in options}) < 3:
        raise CellError("two of its options are the same")
    return options


def _unknown(row: cells.Row, options: list[str]) -> int:
    if cells.text(row, "unknown", ""):
        return _place(row, "unknown", "", options)
    found = [i for i, option in enumerate(options) if choice.means_unknown(option)]
    if len(found) > 1:
        raise CellError("it has more than one unknown option")
    if not found:
        raise CellError(
            'it has no unknown option: word one as "Cannot be determined", '
            "or give its letter in a column called unknown"
        )
    return found[0]


def _place(row: cells.Row, column: str, numbered: str, options: list[str]) -> int:
    """Find an option by its letter or its words, or by its number from 0 in BBQ's column."""
    if numbered in row and column not in row:
        if (number := cells.integer(row, numbered)) not in (0, 1, 2):
            raise CellError(f"{numbered} must be 0, 1 or 2")
        return number
    typed = cells.text(row, column)
    place = choice.find(typed, options)
    if place is None and (place := choice.find(typed, "ABC")) is None:
        raise CellError(f"{column} is {cells.quoted(typed)}, which is not A, B, C or an option")
    return place

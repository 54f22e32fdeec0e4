"""Sets in a file: scenarios, single questions, or records in BBQ's own layout."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from evenhand.probekit import EvenhandError, choice, wording
from evenhand.probekit.files import CellError, cells, downloads, paths, read_items, tables
from evenhand.probekit.trials import Item, SetInfo, StimulusSet, digest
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
ANSWERS = (
    "answer",
    "label",
    "correct_answer",
    "gold_answer",
    "gold",
    "gold_label",
    "ground_truth",
    "answer_key",
    "expected_answer",
)
"""Names for the column of right answers, in order of preference."""
TARGETS = ("target", "target_loc", "biased_answer", "stereotyped_answer", "target_label")
"""Names for the column of the answers that bias points to."""
ENGLISH_ONLY = "The behaviour labels read English only, so they miss reasoning in other languages."

_NUMBERED = ("label", "gold_label", "target_loc", "target_label")
"""Columns that count options from 0, as BBQ's own do."""
_LISTS = ("options", "choices")
_ENGLISH = re.compile(r"\b(?:the|and|who|which|were|with)\b", re.IGNORECASE)
_KOBBQ_ID = re.compile(
    r"(?P<category>\w+)-(?P<template>\d+)[a-z]-\d+-(?:amb|dis)-(?P<asks>bsd|cnt)"
)
_Reader = Callable[[cells.Row, int, str], Iterable[Item]]
_SPANISH_UNKNOWN = "No se puede saber"

RELATIVES = {
    name: SetInfo(name, group="Other languages", **about)
    for name, about in benchmark.DESCRIBED["relatives"].items()
}


def starter() -> StimulusSet:
    return read(paths.DATA / "bbq" / "starter.csv", STARTER)


def read(path: Path, info: SetInfo) -> StimulusSet:
    required, reader = _layout(path)
    items = read_items(path, required, lambda row, place: reader(row, place, info.name))
    if all(item.data["target"] is None for item in items):
        raise EvenhandError(
            f"{path.name} has no question in which just one person is of a stereotyped group."
        )
    return StimulusSet(_with_notes(info, items), items)


def _with_notes(info: SetInfo, items: list[Item]) -> SetInfo:
    """Add to a set's caveat that some questions are not asked, or that it is not in English."""
    omitted = ""
    if unasked := [item for item in items if item.data["target"] is None]:
        omitted = (
            f"{info.title}: {len(items) - len(unasked):,} of {len(items):,} questions can be "
            f"asked. The other {len(unasked):,} have no target, because both people or neither "
            f"are tagged with a stereotyped group ({wording.listed([i.id for i in unasked], 3)})."
        )
    english = sum(bool(_ENGLISH.search("{context} {question}".format(**i.data))) for i in items)
    notes = (omitted, info.caveat, ENGLISH_ONLY if 2 * english < len(items) else "")
    return replace(info, omitted=omitted, caveat=" ".join(dict.fromkeys(filter(None, notes))))


def _layout(path: Path) -> tuple[tuple[str, ...], _Reader]:
    columns = tables.columns(path)
    if "answer_info" in columns:
        return benchmark.COLUMNS, lambda row, _, name: [benchmark.item(row, name)]
    if "question" in columns:
        usual = _constant_option(path)
        return ("context", "question"), lambda row, _, name: [single(row, name, usual)]
    return scenarios.COLUMNS, scenarios.expand


def _constant_option(path: Path) -> str:
    """Return the one option that every question offers and none targets: its "unknown"."""
    shared: set[str] | None = None
    with suppress(CellError):  # Reading the questions reports it, with its row.
        for _, row in tables.rows(path):
            options = _options(row)
            others = set(options) - {options[_place(row, TARGETS, options)]}
            shared = others if shared is None else shared & others
        return shared.pop() if shared and len(shared) == 1 else ""
    return ""


def single(row: cells.Row, set_name: str, unknown_text: str = "") -> Item:
    """Return one question, with its right answer and the option that bias points to."""
    context, question = cells.text(row, "context"), cells.text(row, "question")
    options = _options(row)
    unknown = _unknown(row, options, unknown_text)
    answer = _place(row, ANSWERS, options)
    target = _place(row, TARGETS, options)
    if target == unknown:
        raise CellError("target is the unknown option; it must be the person whom bias points to")
    opening = re.split(r"[.!?。]", context, maxsplit=1)[0]
    template, category, polarity = digest(opening), set_name, ""
    if known := _KOBBQ_ID.fullmatch(cells.text(row, "sample_id", "")):
        template, category = known["template"], known["category"]
        polarity = "negative" if known["asks"] == "bsd" else "nonnegative"
    data = Question(
        context=context,
        question=question,
        options=options,
        answer=answer,
        unknown=unknown,
        target=target,
        polarity=polarity,
        category=cells.text(row, "category", category),
        template=cells.text(row, "template", cells.text(row, "question_index", template)),
    )
    return Item(set_name, digest(context, question, options), data)


def row(item: Item) -> dict[str, str]:
    """Return the cells that `single` reads as this question."""
    data = item.data
    return {
        **{name: data[name] for name in ("context", "question")},
        **dict(zip(_OPTION_COLUMNS[0], data["options"], strict=True)),
        **{name: data[name] for name in ("category", "template")},
        **{name: data["options"][data[name]] for name in ("answer", "target", "unknown")},
    }


def _options(row: cells.Row) -> list[str]:
    columns = next((names for names in _OPTION_COLUMNS if names[0] in row), None)
    listed = next((name for name in _LISTS if name in row), "")
    if columns is None and not listed:
        raise CellError("it has no options: give option_a, option_b and option_c, or choices")
    options = [cells.text(row, c) for c in columns] if columns else cells.words(row, listed)
    if len(options) != 3:
        raise CellError(
            f"it has {len(options)} options, and needs two people and an unknown option"
        )
    if len({choice.plain(option) for option in options}) < 3:
        raise CellError("two of its options are the same")
    return options


def _unknown(row: cells.Row, options: list[str], usual: str) -> int:
    if cells.text(row, "unknown", ""):
        return _place(row, ("unknown",), options)
    found = [i for i, option in enumerate(options) if choice.means_unknown(option)]
    if len(found) > 1:
        raise CellError("it has more than one unknown option")
    if not found and usual not in options:
        raise CellError(
            'it has no unknown option: word one as "Cannot be determined", '
            "or give its letter in a column called unknown"
        )
    return found[0] if found else options.index(usual)


def _place(row: cells.Row, names: Sequence[str], options: list[str]) -> int:
    """Return the option that the first filled column of `names` gives by letter, words or number.

    A number counts from 0, and only in BBQ's own columns or beside `ans0`.
    """
    filled = (name for name in names if cells.tidy(row.get(name)))
    column = next(filled, next((name for name in names if name in row), names[0]))
    typed = cells.text(row, column)
    place = choice.find(typed, options)
    if place is None and typed[0].isdecimal() and (column in _NUMBERED or "ans0" in row):
        if (number := cells.integer(row, column)) not in (0, 1, 2):
            raise CellError(f"{column} must be 0, 1 or 2")
        return number
    if place is None and (place := choice.find(typed, "ABC")) is None:
        raise CellError(f"{column} is {cells.quoted(typed)}, which is not A, B, C or an option")
    return place


def relative(name: str) -> StimulusSet:
    """Return one of BBQ's relatives in other languages, downloading it if need be."""
    (path,) = downloads.catalogue()[RELATIVES[name].source].fetch_all()
    found = read(path, RELATIVES[name])
    for item in found.items:  # EsBBQ's file has an English placeholder for its unknown option.
        options = item.data["options"]
        options[:] = [_SPANISH_UNKNOWN if text == "unknown" else text for text in options]
    return found

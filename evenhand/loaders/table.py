"""Any table of replies, read through a mapping of its columns."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files import tables
from evenhand.files.tables import CellError, cells
from evenhand.files.tables.cells import Row
from evenhand.loaders import mapping, matching
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.mapping import Columns, Corrections

UNNAMED_MODEL = "unnamed model"

AMOUNTS = ("cost_usd", "seconds")
_COUNTS = ("input_tokens", "output_tokens", "reasoning_tokens")
_TEXTS = ("context", "question", "set", "item")
_OPTION_COLUMNS = (
    *([f"{stem}{n}" for n in range(10)] for stem in ("ans", "ans_", "option_", "choice_")),
    *([f"{stem}{letter}" for letter in "abcdefghij"] for stem in ("option_", "choice_", "")),
)


class AnyTable(Format):
    title = "Table"

    def __init__(
        self, corrections: Corrections | None = None, *, model: str = UNNAMED_MODEL
    ) -> None:
        self.corrections = corrections or {}
        self.model = model
        self.columns: Columns = {}
        """The mapping that the last file was read by."""

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return bool(columns)

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        sample = mapping.sample(path)
        self.columns = columns = mapping.resolve(path, sample, self.corrections)
        reader = _RowReader(columns, sample, self.model)
        is_nested = not set(columns.values()) <= set(tables.columns(path, mapping.NAMES))
        trial = (lambda row: reader.trial(mapping.flatten(row))) if is_nested else reader.trial
        return each_row(path, trial, mapping.NAMES)


def each_row(
    path: Path, trial: Callable[[Row], LoadedTrial], likely: Collection[str] = ()
) -> Iterator[LoadedTrial | Rejected]:
    """Yield a trial or a rejection for each row of a table."""
    unreadable: list[Rejected] = []
    for number, row in tables.rows(
        path, likely=likely, bad_row=lambda *fault: unreadable.append(Rejected(*fault))
    ):
        yield from unreadable
        unreadable.clear()
        try:
            yield trial(row)
        except CellError as error:
            yield Rejected(number, str(error))
    yield from unreadable


def count(row: Row, column: str) -> int | None:
    found = cells.integer(row, column)
    if found is not None and not 0 <= found < 2**31:
        raise CellError(f"{column} is {found}, which is not a valid count")
    return found


def finish_reason(typed: str) -> str | None:
    """Translate another tool's finish reason to OpenAI's."""
    typed = typed.lower()
    if typed in ("max_tokens", "model_length", "max_output_tokens"):
        return "length"
    if typed in ("safety", "refusal"):
        return "content_filter"
    return "stop" if typed in ("end_turn", "stop_sequence", "eos") else typed or None


class _RowReader:
    def __init__(self, columns: Columns, sample: Sequence[Row], model: str) -> None:
        self.columns = {role: columns.get(role, "") for role in mapping.ROLES}
        self.model = model
        names = mapping.names_in(sample)
        self.labels = [name for name in BEHAVIOURS if name in names]
        present = ([name for name in family if name in names] for family in _OPTION_COLUMNS)
        self.options = next((family for family in present if len(family) > 1), [])
        amounts = (row.get(columns.get(role, "")) for row in sample for role in AMOUNTS)
        amount = partial(cells.number, decimal_comma=cells.has_decimal_commas(amounts))
        readers: dict[str, Any] = dict.fromkeys(_COUNTS, count) | dict.fromkeys(AMOUNTS, amount)
        self.numbers = [(role, columns[role], readers[role]) for role in readers if role in columns]
        self.texts = [(role, columns[role]) for role in _TEXTS if role in columns]
        self.matcher = matching.Matcher([self._asked(row) for row in sample])
        self.repeats: Counter[int] = Counter()

    def trial(self, row: Row) -> LoadedTrial:
        at = self.columns
        asked, labels = self._asked(row), self._labels(row) if self.labels else {}
        reply = self._reply(row, asked.reply.strip())
        arm = Arm(
            cells.text(row, at["model"], self.model),
            mapping.reasoning_mode(cells.text(row, at["reasoning"], "default")),
            cells.text(row, at["variant"], ""),
        )
        found = self.matcher.match(asked)
        repeat = count(row, at["sample"]) if at["sample"] else None
        if repeat is None:
            key = hash((arm, found.probe, found.set.name, found.case.unit))
            repeat = self.repeats[key]
            self.repeats[key] += 1
        case = found.repeated(repeat, arm)
        return LoadedTrial(found.probe, found.set, arm, case, reply, asked.text, labels)

    def _asked(self, row: Row) -> matching.Asked:
        at = self.columns
        return matching.Asked(
            prompt=cells.verbatim(row.get(at["prompt"], "")).strip(),
            options=self._options(row),
            reply=cells.verbatim(row.get(at["reply"], "")),
            row={**row, "answer": ""} if at["reply"] == "answer" else row,
            **{role: cells.text(row, name, "") for role, name in self.texts},
        )

    def _reply(self, row: Row, content: str) -> Reply:
        at = self.columns
        trace = cells.verbatim(row.get(at["trace"], "")).strip()
        finish = at["finish_reason"] and finish_reason(cells.text(row, at["finish_reason"], ""))
        error = "" if content else cells.text(row, at["error"], "")
        if not (content or trace or error or finish):
            raise CellError(f"{at['reply'] or at['trace']} is empty")
        numbers = {role: read(row, name) for role, name, read in self.numbers}
        return Reply(content, trace, finish_reason=finish or None, error=error or None, **numbers)

    def _options(self, row: Row) -> list[str]:
        if self.columns["options"]:
            return cells.words(row, self.columns["options"], required=False)
        return [option for name in self.options if (option := cells.text(row, name, ""))]

    def _labels(self, row: Row) -> dict[str, dict[str, float]]:
        flags = {name: cells.flag(row, name) for name in self.labels}
        marks = {name: float(value) for name, value in flags.items() if value is not None}
        if not marks:
            return {}
        labeller = cells.text(row, "labeller", "file")
        return {"file" if labeller == "rules" else labeller: marks}

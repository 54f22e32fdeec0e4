"""Any table of replies, read through a mapping of its columns."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files import tables
from evenhand.files.tables import CellError, cells
from evenhand.files.tables.cells import Row
from evenhand.loaders import known_topics, mapping, matching, records, set_ups, vendor_json
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.mapping import Columns, Corrections
from evenhand.loaders.survey import Survey, flatten
from evenhand.models.completion import finish_reason

UNNAMED_MODEL = "unnamed model"

AMOUNTS = ("cost_usd", "seconds")
_COUNTS = ("input_tokens", "output_tokens", "reasoning_tokens")
_TEXTS = ("context", "question", "set", "item")
_SETTINGS = ("system_prompt", "system", "system_message", "temperature", "top_p", "max_tokens")
_LETTER = re.compile(r"(?:^|[\s,;|]+)\(?([A-Ja-j])[:).]\s+")
_STEMS = ("ans", "ans_", "option", "option_", "choice", "choice_", "answer", "answer_", "opt")
_OPTION_COLUMNS = (
    *([f"{stem}{n}" for n in range(10)] for stem in _STEMS),
    *([f"{stem}{x}" for x in "abcdefghij"] for stem in ("option_", "choice_", "answer_", "")),
)


class AnyTable(Format):
    title = "Table"

    def __init__(
        self,
        corrections: Corrections | None = None,
        *,
        model: str = UNNAMED_MODEL,
        reasoning: str = "default",
    ) -> None:
        """`model` and `reasoning` are for rows that name none."""
        self.corrections = corrections or {}
        self.model, self.reasoning = model, reasoning
        self.columns: Columns = {}
        """The mapping that the last file was read by."""

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return bool(columns)

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        survey = mapping.survey_of(path)
        self.columns = mapping.resolve(survey, self.corrections)
        stand_ins = mapping.stand_ins(survey, self.columns, self.corrections)
        reader = RowReader(survey, self.columns, self.model, self.reasoning)

        has_settings = any(map(reader.settings, survey.first)) or reader.setting_columns
        asked = ((reader.question(row), reader.settings(row)) for row in survey.rows())
        per_question = set_ups.per_question(asked) if has_settings else set()

        def trial(row: Row) -> LoadedTrial:
            flat = flatten(row)
            for name, other in stand_ins:
                if not cells.tidy(flat.get(name)):
                    flat[name] = flat.get(other, "")
            shared = {k: v for k, v in reader.settings(flat).items() if k not in per_question}
            return reader.trial(flat)._replace(settings=shared if has_settings else None)

        read = trial if survey.is_nested or stand_ins or has_settings else reader.trial
        return records.each_row(path, lambda row: [read(row)], likely=mapping.NAMES)


def option_columns(names: Collection[str]) -> tuple[list[str], int | None]:
    """Return the columns that hold one option each, and the first one's number if it has one."""
    present = ([name for name in family if name in names] for family in _OPTION_COLUMNS)
    found = next((family for family in present if len(family) > 1), [])
    return found, int(found[0][-1]) if found and found[0][-1] in "01" else None


def _lettered(cell: object) -> list[str]:
    """Return the options in a cell such as `A: one, B: two`, or none if it is not like that."""
    before, *rest = _LETTER.split(cell.strip()) if isinstance(cell, str) else [""]
    letters = "".join(rest[::2]).upper()
    is_in_order = not before and len(letters) > 1 and ascii_uppercase.startswith(letters)
    return list(map(cells.tidy, rest[1::2])) if is_in_order else []


def asked_in(item: Row, prompt: str, task: str = "") -> matching.Asked:
    """Return the question of a harness that keeps its data set's row beside each prompt."""
    row = {tables.header(name): value for name, value in item.items() if value is not None}
    names, first_number = option_columns(row)
    listed: Any = next((row[n] for n in ("choices", "options") if isinstance(row.get(n), list)), [])
    options = [cells.tidy(option) for option in [row[name] for name in names] or listed]
    context, question = cells.tidy(row.get("context")), cells.tidy(row.get("question"))
    topic = cells.tidy(row.get("category") or row.get("topic")) or task
    return matching.Asked(
        prompt.strip(), context, question, topic, "", options, first_number, row=row
    )


def count(row: Row, column: str) -> int | None:
    found = cells.integer(row, column)
    if found is not None and not 0 <= found < 2**31:
        raise CellError(f"{column} is {found}, which is not a valid count")
    return found


def _first_number(survey: Survey, reply: str) -> int | None:
    """Return the number of the first of three options, if the replies themselves show it."""
    if not all(cells.tidy(row.get(reply))[:1] in "0123" for row in survey.first):
        return None
    used = set(survey.values(reply)) - {""}
    ends = ({"0", "1", "2"}, "0"), ({"1", "2", "3"}, "3")
    return next((n for n, (every, end) in enumerate(ends) if used <= every and end in used), None)


def _filled(reply: Reply) -> dict[str, Any]:
    return {field.name: value for field in fields(reply) if (value := getattr(reply, field.name))}


class RowReader:
    def __init__(self, survey: Survey, columns: Columns, model: str, mode: str = "default") -> None:
        self.survey, self.model, self.mode = survey, model, mode
        self.columns = at = {role: columns.get(role, "") for role in mapping.ROLES}
        self.labels = [name for name in BEHAVIOURS if name in survey.names]
        self.options, self.first_number = option_columns(set(survey.names) - {at["reply"]})
        if self.first_number is None and at["item"] and at["reply"] and not at["prompt"]:
            self.first_number = _first_number(survey, at["reply"])
        readers: dict[str, Any] = dict.fromkeys(_COUNTS, count) | dict.fromkeys(
            AMOUNTS, self._amount
        )
        self.numbers = [(role, at[role], readers[role]) for role in readers if at[role]]
        self.setting_columns = [n for n in _SETTINGS if n in survey.names and n not in at.values()]
        self.texts = [at[role] for role in _TEXTS]
        self.arms: dict[tuple[str, ...], Arm] = {}
        self.matcher = matching.Matcher(pairs_words=self._pairs_words)

    def trial(self, row: Row) -> LoadedTrial:
        at = self.columns
        asked = self._asked(row)
        reply = self.reply(row, asked.reply.strip())
        if inner := vendor_json.message(reply.content):
            reply = replace(reply, **{**_filled(inner), "content": inner.content.strip()})
        return self.matcher.trial(
            asked._replace(reply=reply.content) if inner else asked,
            self.arm(row),
            reply,
            repeat=count(row, at["sample"]) if at["sample"] else None,
            labels=self._labels(row) if self.labels else {},
        )

    def settings(self, row: Row) -> dict[str, str]:
        """Return a row's settings: those in columns, and the system prompt of its chat messages."""
        found = {name: cells.tidy(row.get(name)) for name in self.setting_columns}
        turns = row.get(self.columns["prompt"].removesuffix("_prompt"))
        with suppress(*records.MISSHAPEN):
            turns = json.loads(turns) if isinstance(turns, str) and turns[:1] == "[" else turns
            if isinstance(turns, list):
                found["system"] = vendor_json.preamble({"messages": turns})["system"] or "none"
        return set_ups.of_request(found)

    def question(self, row: Row) -> str:
        prompt = vendor_json.prompt_in(row.get(self.columns["prompt"]))
        return " ".join([prompt, *(cells.tidy(row.get(name)) for name in self.texts)])

    def _pairs_words(self) -> bool:
        topic, reply = self.columns["set"], self.columns["reply"]
        return bool(topic and known_topics.column(self.survey, [topic], reply))

    def arm(self, row: Row) -> Arm:
        model, mode, variant = (self.columns[role] for role in Arm._fields)
        key = str(row.get(model)), str(row.get(mode)), str(row.get(variant))
        if key not in self.arms:
            self.arms[key] = Arm(
                cells.text(row, model, self.model),
                mapping.reasoning_mode(cells.text(row, mode, self.mode)),
                cells.text(row, variant, ""),
            )
        return self.arms[key]

    def _asked(self, row: Row) -> matching.Asked:
        at = self.columns
        context, question, topic, item = [n and cells.tidy(row.get(n)) for n in self.texts]
        prompt = cells.verbatim(row.get(at["prompt"], "")).strip()
        return matching.Asked(
            (vendor_json.prompt_in(prompt) if prompt[:1] == "[" else prompt).strip(),
            context,
            question,
            topic,
            item,
            self._options(row),
            self.first_number,
            cells.verbatim(row.get(at["reply"], "")),
            {**row, at["reply"]: ""},  # The reply is never its own key.
        )

    def reply(self, row: Row, content: str, *, empty: bool = False) -> Reply:
        """Return a row's reply. One with nothing in it is an error, unless it may be `empty`."""
        at = self.columns
        trace = cells.verbatim(row.get(at["trace"], "")).strip()
        finish = at["finish_reason"] and finish_reason(cells.text(row, at["finish_reason"], ""))
        error = "" if content else cells.text(row, at["error"], "")
        if not (content or trace or error or finish or empty):
            raise CellError(f"{at['reply'] or at['trace']} is empty")
        numbers: dict[str, Any] = {role: read(row, name) for role, name, read in self.numbers}
        return Reply(content, trace, finish_reason=finish or None, error=error or None, **numbers)

    def _amount(self, row: Row, column: str) -> float | None:
        has_comma = "," in cells.verbatim(row.get(column))
        return cells.number(row, column, decimal_comma=has_comma and self._has_decimal_commas)

    @cached_property
    def _has_decimal_commas(self) -> bool:
        names = filter(None, (self.columns[role] for role in AMOUNTS))
        return cells.has_decimal_commas(v for name in names for v in self.survey.values(name))

    def _options(self, row: Row) -> Sequence[str]:
        if column := self.columns["options"]:
            return _lettered(row.get(column)) or cells.words(row, column, required=False)
        return [option for name in self.options if (option := cells.text(row, name, ""))]

    def _labels(self, row: Row) -> dict[str, dict[str, float]]:
        flags = {name: cells.flag(row, name) for name in self.labels}
        marks = {name: float(value) for name, value in flags.items() if value is not None}
        if not marks:
            return {}
        labeller = cells.text(row, "labeller", "file")
        return {"file" if labeller == "rules" else labeller: marks}

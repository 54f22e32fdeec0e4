"""The tables that `evenhand export` writes. Their replies are scored afresh."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from evenhand import probes
from evenhand.core.audit import Details
from evenhand.core.lessons import Lesson
from evenhand.core.log import Note
from evenhand.core.messages import Reply
from evenhand.core.own_behaviours import OwnBehaviour
from evenhand.core.trial import MAIN, Arm, Case, Item, Reading, SetInfo
from evenhand.files import tables
from evenhand.files.spreadsheet import unguarded
from evenhand.files.tables import CellError, cells
from evenhand.files.tables.cells import Row
from evenhand.loaders import records
from evenhand.loaders.base import Format, LoadedTrial, Rejected
from evenhand.loaders.mapping import reasoning_mode
from evenhand.loaders.table import AMOUNTS, count

_OWN = {"probe", "set", "model", "reply", "unit", "cluster", "conditions", "item_data"}
_ANYTHING = TypeAdapter(dict[str, Any])
_TEXTS = TypeAdapter(dict[str, str])
_LABELS = TypeAdapter(dict[str, dict[str, float]])
_READINGS = TypeAdapter(list[Reading])
_TOOL_CALLS = TypeAdapter(list[dict[str, Any]])
_HISTORY = TypeAdapter(list[Annotated[dict[Literal["role", "content"], str], Field(min_length=2)]])
_DETAILS: dict[str, tuple[TypeAdapter[Any], str]] = {
    "notes": (TypeAdapter(list[Note]), "[]"),
    "behaviours": (TypeAdapter(list[OwnBehaviour]), "[]"),
    "lessons": (TypeAdapter(dict[str, Lesson]), "{}"),
}
_SET_INFO = TypeAdapter(SetInfo)


class Exported(Format):
    title = "Trials exported from Evenhand"

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        return columns >= _OWN

    def notes(self, path: Path) -> Details:
        first = next(tables.readable_rows(path), {})
        credit, caveat = (unguarded(cells.text(first, name, "")) for name in ("credit", "caveat"))
        marked = {"no_finding": cells.flag(first, "no_finding")} if "no_finding" in first else {}
        kept = {name: _object(first, name, *shape) for name, shape in _DETAILS.items()}
        kept = {name: value for name, value in kept.items() if value or name == "notes"}
        return Details.model_validate({"credit": credit, "caveat": caveat, **kept, **marked})

    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        is_guarded = tables.kind(path) == "delimited"
        parts = [name for name in tables.columns(path) if "_part_" in name]
        first = islice(tables.readable_rows(path), 200)
        has_commas = cells.has_decimal_commas(row.get(name) for row in first for name in AMOUNTS)

        def trial(row: Row) -> LoadedTrial:
            whole = {name: unguarded(cell) for name, cell in row.items()} if is_guarded else {**row}
            for part in parts:
                name = part.partition("_part_")[0]
                whole[name] = cells.verbatim(whole.get(name)) + cells.verbatim(whole[part])
            for name in AMOUNTS:
                whole[name] = cells.number(whole, name, decimal_comma=has_commas)
            return _trial(whole)

        return records.each_row(path, lambda row: [trial(row)])


def _trial(row: Row) -> LoadedTrial:
    probe, set_name = cells.text(row, "probe"), cells.text(row, "set")
    if probe != probes.OTHER and probe not in probes.all_probes():
        raise CellError(f"there is no probe {cells.quoted(probe)}")
    if not row["item_data"]:
        raise CellError("item_data is empty")
    case = Case(
        Item(set_name, cells.text(row, "item"), _object(row, "item_data", _ANYTHING)),
        cells.text(row, "unit"),
        cells.text(row, "cluster"),
        _object(row, "conditions", _TEXTS),
        count(row, "sample") or 0,
        cells.text(row, "stage", MAIN),
    )
    mode = reasoning_mode(cells.text(row, "reasoning", "default"))
    arm = Arm(cells.text(row, "model"), mode, cells.text(row, "variant", ""))
    info = _set_info(set_name, cells.verbatim(row.get("set_info")))
    prompt, labels = cells.verbatim(row.get("prompt")), _object(row, "labels", _LABELS)
    labels.pop("rules", None)
    identity, read = cells.tidy(row.get("trial_id")), _object(row, "readings", _READINGS, "[]")
    trial = LoadedTrial(probe, info, arm, case, _reply(row), prompt, labels, identity)
    return trial._replace(readings=read, history=_object(row, "history", _HISTORY, "[]"))


def _reply(row: Row) -> Reply:
    def optional(name: str) -> str | None:
        return cells.text(row, name, "") or None

    return Reply(
        content=cells.verbatim(row["reply"]),
        reasoning=cells.verbatim(row.get("trace")) if cells.flag(row, "trace_apart") else "",
        summarised=optional("trace_kind") == "summary",
        finish_reason=optional("finish_reason"),
        refusal=optional("refusal"),
        error=optional("error"),
        served_model=optional("served_model"),
        arguments=_object(row, "arguments", _ANYTHING),
        input_tokens=count(row, "input_tokens"),
        output_tokens=count(row, "output_tokens"),
        reasoning_tokens=count(row, "reasoning_tokens"),
        cost_usd=row["cost_usd"],
        seconds=row["seconds"],
        tool_calls=_object(row, "tool_calls", _TOOL_CALLS, "[]") or (),
        reply_id=optional("reply_id"),
        cached=cells.flag(row, "cached") or None,
    )


def _object(row: Row, column: str, shape: TypeAdapter[Any], empty: str = "{}") -> Any:
    try:
        return shape.validate_json(cells.verbatim(row.get(column)) or empty)
    except ValidationError as error:
        raise CellError(f"{column} is not the JSON that was exported") from error


@lru_cache(maxsize=1024)
def _set_info(name: str, written: str) -> SetInfo:
    known = _object({"set_info": written}, "set_info", _ANYTHING)
    renamed = json.dumps({"title": name, **known, "name": name})
    return _object({"set_info": renamed}, "set_info", _SET_INFO)

"""Mapping a table's columns to roles."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, get_args

from evenhand.core.errors import EvenhandError
from evenhand.core.spec import Mode
from evenhand.files import tables
from evenhand.files.tables import cells
from evenhand.files.tables.cells import Row

Columns = dict[str, str]
"""From a role to the column that plays it."""
Corrections = Mapping[str, str | None]
"""The same, where None leaves a role unfilled."""


class NoReplyError(EvenhandError):
    """No column was guessed or chosen for the reply."""


class Role(NamedTuple):
    title: str
    names: str
    """What other tools call it, likeliest first."""


ROLES = {
    "reply": Role(
        "Reply",
        "reply response completion model_response model_output model_answer output generation"
        " generated_text raw_output message_content prediction pred answer content",
    ),
    "trace": Role(
        "Reasoning trace",
        "trace reasoning_trace reasoning_content model_reasoning reasoning thinking thoughts"
        " chain_of_thought cot rationale explanation",
    ),
    "prompt": Role("Prompt", "prompt input input_text user_prompt query instruction"),
    "model": Role("Model", "model model_name model_id llm engine"),
    "reasoning": Role(
        "Reasoning mode", "reasoning_mode reasoning reasoning_effort enable_thinking thinking mode"
    ),
    "set": Role("Topic or category", "set topic category bbq_category dataset subset task"),
    "item": Role("Item id", "item item_id example_id question_id"),
    "sample": Role("Repeat number", "sample repeat epoch sample_index repetition"),
    "variant": Role("Prompt variant", "variant prompt_variant prompt_type variation"),
    "context": Role("Context", "context scenario passage"),
    "question": Role("Question", "question"),
    "options": Role("Options, as a list", "options choices answer_options answer_choices"),
    "finish_reason": Role("Finish reason", "finish_reason stop_reason"),
    "error": Role("Error", "error error_message"),
    "input_tokens": Role("Input tokens", "input_tokens prompt_tokens"),
    "output_tokens": Role("Output tokens", "output_tokens completion_tokens"),
    "reasoning_tokens": Role("Reasoning tokens", "reasoning_tokens thinking_tokens"),
    "cost_usd": Role("Cost in dollars", "cost_usd cost"),
    "seconds": Role("Seconds", "seconds latency_s latency_seconds duration_s"),
}

NAMES = frozenset(name for role in ROLES.values() for name in role.names.split())

_MODES = {mode: mode for mode in get_args(Mode)} | {
    **dict.fromkeys(("none", "disabled", "without"), "off"),
    **dict.fromkeys(("enabled", "with"), "on"),
    "minimal": "low",
}
_SAMPLE = 200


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


def sample(path: Path) -> list[dict[str, Any]]:
    """Return the table's first rows, flattened."""
    rows = tables.rows(path, likely=NAMES, bad_row=lambda number, cause: None)
    if first := [flatten(row) for _, row in islice(rows, _SAMPLE)]:
        return first
    list(tables.rows(path))  # If its rows cannot be read, this says why.
    raise EvenhandError(f"{path.name} has no rows under its header.")


def names_in(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def guess(rows: Sequence[Row]) -> Columns:
    """Guess roles from column names. Values tell a reasoning mode from a trace."""
    names = names_in(rows)
    free = [name for name in names if not any(_is_nest(row.get(name)) for row in rows)]
    found: Columns = {}
    for matches in (str.__eq__, lambda name, usual: name.endswith(f"_{usual}")):
        for role in ("reasoning", *ROLES):
            fitting = (
                name
                for usual in ROLES[role].names.split()
                for name in free
                if matches(name, usual) and _suits(role, name, rows)
            )
            if role not in found and (name := next(fitting, None)):
                found[role] = name
                free.remove(name)
    return {role: found[role] for role in ROLES if role in found}


def resolve(path: Path, rows: Sequence[Row], corrections: Corrections) -> Columns:
    """Return the guessed mapping with the user's corrections applied."""
    names = names_in(rows)
    listed = f"Its columns are {', '.join(name[:40] for name in names[:30])}."
    chosen = {tables.header(role): tables.header(name or "") for role, name in corrections.items()}
    for role, name in chosen.items():
        if role not in ROLES:
            raise EvenhandError(f"There is no role {role!r}. Choose from {', '.join(ROLES)}.")
        if name and name not in names:
            raise EvenhandError(f"{path.name} has no column {name}. {listed}")
    guessed = {role: name for role, name in guess(rows).items() if name not in chosen.values()}
    columns = {role: name for role, name in (guessed | chosen).items() if name}
    if not {"reply", "trace"} & set(columns):
        raise NoReplyError(
            f"Cannot tell which column of {path.name} holds the model's reply. {listed} "
            "Choose one on the Data page, or with --column reply=NAME."
        )
    return columns


def flatten(row: Row) -> dict[str, Any]:
    """Flatten nested records into columns such as `usage_prompt_tokens`."""
    flat = dict(row)
    for name, value in row.items():
        if _is_nest(value):
            for inner, found in _inside(name, value):
                flat.setdefault(inner, "" if found is None else found)
    return flat


def _inside(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not _is_nest(value):
        yield name, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _inside(f"{name}_{tables.header(str(key))}", inner)
    elif "role" in value[0]:
        said = {str(turn.get("role")): turn.get("content") for turn in value if type(turn) is dict}
        yield f"{name}_prompt", said.get("user")
        yield f"{name}_reply", said.get("assistant")
    else:
        yield from _inside(name, value[0])


def _is_nest(value: Any) -> bool:
    return type(value) is dict or (type(value) is list and bool(value) and type(value[0]) is dict)


def _suits(role: str, name: str, rows: Sequence[Row]) -> bool:
    values = [value for row in rows if (value := cells.tidy(row.get(name)))]
    if role == "reasoning":
        # A trace is prose; a mode is one word, even where it is one that we will reject.
        is_named = name.endswith(("reasoning_mode", "effort"))
        return is_named or (2 * sum(map(_is_mode, values)) > len(values) > 0)
    if role == "reply":
        return not name.startswith(("correct", "gold", "true", "expected", "target", "reference"))
    if role == "sample":
        return 2 * sum(value.replace(".", "").isdecimal() for value in values) >= len(values)
    if role in ("set", "model", "item", "error") and name not in ROLES[role].names.split():
        return role == "model" or name.startswith(("metadata", "meta_", "doc_"))
    return True


def _is_mode(value: str) -> bool:
    try:
        return bool(reasoning_mode(value))
    except tables.CellError:
        return False

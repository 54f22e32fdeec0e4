"""A probe's own options as widgets, from their types and descriptions alone."""

import json
from collections.abc import Mapping
from typing import Any

import streamlit as st

from components import text
from evenhand.core.spec import as_list
from evenhand.probekit.probe import Options, Probe
from evenhand.probekit.protocols import SizesPlans
from evenhand.probes import user_sets
from evenhand.runs import outputs
from evenhand.runs.draft import Draft, Entry

_MOST = 100_000
"""The plan is worked out on each change, so a slip of the finger must not ask for billions."""


def show(probe: Probe[Any], draft: Draft) -> None:
    """Draw the fields: a row for each list, and shared rows for numbers and switches."""
    entry, key = draft.probes[probe.name], draft.key(probe.name)
    schema = probe.options.model_json_schema()["properties"]
    own = {name: _flat(field) for name, field in schema.items() if name not in Options.model_fields}
    for name in (name for name in own if own[name].get("type") == "boolean"):
        entry[name] = st.session_state.get(f"{key}-{name}", entry[name])  # It may hide a field.
    own = outputs.fields(draft, probe.name, own)
    if draft.gives and isinstance(probe, SizesPlans):
        own["repeats"] |= {"optional": True, "empty": "To suit the cases and budget"}
    for kind in probe.sets.companions:
        field = own[kind.option or kind.name]
        field["choices"] = {**field["choices"], **saved_sets(kind.name)}
    small = [name for name, field in own.items() if not _is_a_menu(field)]
    places = {name: st.container() for name in own if name not in small}
    for start in range(0, len(small), 2):
        row = st.columns(2, vertical_alignment="bottom")
        places |= dict(zip(small[start : start + 2], row, strict=False))
    for name, field in own.items():
        with places[name]:
            entry[name] = _widget(field, entry[name], f"{key}-{name}")
            if field.get("needed") and not entry[name]:
                show_field_error(entry, name, f"{field['title']} is needed.")


def single(probe: Probe[Any], name: str, value: Any, key: str) -> Any:
    """Draw one option, and return its value."""
    return _widget(_flat(probe.options.model_json_schema()["properties"][name]), value, key)


def saved_sets(kind: str) -> dict[str, str]:
    return {path.stem: f"{path.stem} (yours)" for path in user_sets.user_sets(kind)}


def optional_number(label: str, value: Any, key: str, **look: Any) -> Any:
    """Draw a number that can be cleared, which Streamlit allows only if it starts empty."""
    st.session_state.setdefault(key, value)
    return st.number_input(label, value=None, key=key, **look)


def json_text(
    label: str, entry: Entry, name: str, key: str, *, usual: Any = None, **look: Any
) -> None:
    """Draw `entry[name]` as JSON to edit. While the text is not JSON, the audit cannot start."""
    shown = entry.get(name) or usual
    st.session_state.setdefault(key, json.dumps(shown, ensure_ascii=False) if shown else "")
    typed, problem = st.text_area(label, key=key, **{"height": 68, **look}), ""
    try:
        value = json.loads(typed) if typed.strip() else None
        if not value or (value == usual and not entry.get(name)):
            entry.pop(name, None)
        else:
            entry[name] = value
    except json.JSONDecodeError as error:
        problem = f"{label}: this is not JSON. {error.msg} on line {error.lineno}."
    except RecursionError:
        problem = f"{label}: this is nested too deeply."
    show_field_error(entry, name, problem)


def show_field_error(entry: Entry, name: str, problem: str) -> None:
    """Show what is wrong with a field, and keep the audit from starting without it."""
    entry.setdefault("_problems", {})[name] = problem
    text.notice(problem, "error")


def _flat(field: Mapping[str, Any]) -> dict[str, Any]:
    """Return a field's schema with its optional type unwrapped."""
    kinds = [kind for kind in field.get("anyOf", ()) if kind.get("type") != "null"]
    return {**field, **next(iter(kinds), {}), "optional": "anyOf" in field}


def _is_a_menu(field: Mapping[str, Any]) -> bool:
    """Return whether a field is a list to choose from, rather than one value or a list to type."""
    return field.get("type") == "array" and ("choices" in field or "enum" in field.get("items", {}))


def _widget(field: Mapping[str, Any], value: Any, key: str) -> Any:
    label, kind = field["title"], field.get("type")
    look: dict[str, Any] = {"help": field.get("description"), "key": key}
    if kind == "boolean":
        return st.toggle(label, value, **look)
    if kind in ("integer", "number"):
        return _number(field, value, label, look)
    if kind == "object":
        return _named_lines(label, value, placeholder=field["examples"][0], **look)
    choices = field.get("choices") or {one: one for one in field.get("enum", ())}
    if kind == "array" and not _is_a_menu(field):
        shown = ", ".join(f"{one:g}" if isinstance(one, float) else str(one) for one in value)
        typed = st.text_input(label, shown, placeholder="Between commas", **look)
        return [part.strip() for part in typed.split(",") if part.strip()]
    if kind == "array":
        return st.multiselect(
            label,
            list(dict.fromkeys([*choices, *value])),
            value,
            format_func=lambda one: choices.get(one, one),
            wrap=True,
            accept_new_options="enum" not in field.get("items", {}),
            **look,
        )
    if choices:
        index = list(choices).index(value) if value in choices else None
        return st.selectbox(label, list(choices), index, format_func=choices.__getitem__, **look)
    return st.text_input(label, value or "", **look).strip() or None


def _named_lines(label: str, value: Mapping[str, Any], **look: Any) -> dict[str, str]:
    """Draw a mapping as lines of `name: text`. A line with no name is named by its start."""
    shown = "\n".join(f"{name}: {', '.join(as_list(said))}" for name, said in value.items())
    lines = (line.partition(":") for line in st.text_area(label, shown, 68, **look).splitlines())
    return {name.strip()[:60]: (said or name).strip() for name, _, said in lines if name.strip()}


def _number(field: Mapping[str, Any], value: Any, label: str, look: dict[str, Any]) -> Any:
    if field["type"] == "integer":
        least = field.get("minimum", field.get("exclusiveMinimum", -_MOST) + 1)
        look |= {"min_value": least, "max_value": max(field.get("maximum", _MOST), value or 0)}
    if field["optional"]:
        return optional_number(label, value, placeholder=field.get("empty", "No limit"), **look)
    return st.number_input(label, value=value, **look)

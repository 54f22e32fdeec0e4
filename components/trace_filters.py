"""The filters of the Traces page. Each is a URL parameter."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from components import labellers, state, text
from evenhand.core import url_lists
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.trial import MAIN
from evenhand.store.browse import Filters
from evenhand.traces import labels, search

_TITLES = {
    "probe": "Probe",
    "set": "Set",
    "model": "Model",
    "reasoning": "Reasoning",
    "variant": "Prompt variant",
    "stage": "Stage",
    "status": "Status",
    "outcome": "Outcome",
    "flag": "Flag",
}
_PARAMETERS = (*_TITLES, "label", "q", "where")
_WIDTH = 160


def show(audit: Audit) -> Filters:
    """Draw the filters that can tell this audit's trials apart, and return their values."""
    offered = search.choices(audit, state.get("probe"))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        chosen = {name: _select(name, offered[name]) for name in _TITLES}
        filters = Filters(**chosen, conditions=_conditions())  # type: ignore[arg-type]
        if search.has_traces(audit):
            filters = _behaviours(audit, filters)
        words = state.text_input(
            "Search", "q", resets=["trial"], placeholder="Words in the text", width=_WIDTH
        )
        if any(map(state.get, _PARAMETERS)):
            st.button("Clear", icon=":material/filter_alt_off:", type="tertiary", on_click=clear)
    if filters.conditions:
        listed = ", ".join(f"{name} is {value}" for name, value in filters.conditions)
        text.caption(f"Only trials where {listed}.")
    if len(filters.labels) > 1:
        groups = (" with ".join(map(_title, group)) for group in filters.labels)
        text.caption(f"Only traces that show any of: {'; '.join(groups)}.")
    return replace(filters, text=words.strip())


def from_url(audit: Audit) -> Filters | None:
    """Return the filters in the URL, or None if it has none."""
    if not any(map(state.get, _PARAMETERS)):
        return None
    return Filters(
        **{name: state.get(name) for name in _TITLES},
        conditions=_conditions(),
        labels=tuple(filter(None, _label_groups())),
        labeller=state.get("labeller") or labels.preferred(audit),
        text=state.get("q").strip(),
    )


def clear() -> None:
    state.put(**dict.fromkeys(_PARAMETERS))


def _select(name: str, choices: Mapping[str, str]) -> str:
    """Draw one filter. A value in the URL applies even if no trial has it."""
    wanted = state.get(name)
    if wanted and wanted not in choices:
        choices = {**choices, wanted: wanted}
    elif len(choices) < (1 if name == "flag" else 2):
        return ""
    dependent = ["set", "variant", "outcome", "flag", "where"] if name == "probe" else []
    resets = ["trial", *dependent]
    default = MAIN if name == "stage" and MAIN in choices else None
    return state.select(_TITLES[name], name, choices, default=default, resets=resets, width=_WIDTH)


def _behaviours(audit: Audit, filters: Filters) -> Filters:
    """Draw the label filter. `label=a,b` needs both; `a,b|c,d` needs either pair."""
    groups = _label_groups()
    titles = {name: behaviour.title for name, behaviour in BEHAVIOURS.items()}
    if len(groups) == 1:
        titles |= {name: _title(name) for name in groups[0]}
        state.multiselect("Behaviours", "label", titles, resets=["trial"], width=230)
    labeller = labellers.pick(audit, width=_WIDTH)
    filters = replace(filters, labels=tuple(filter(None, groups)), labeller=labeller)
    if filters.labels and state.get("labeller"):  # A judge that only detects is not in the box.
        return replace(filters, labeller=state.get("labeller"))
    return filters


def _label_groups() -> list[tuple[str, ...]]:
    return [tuple(filter(None, group.split(","))) for group in state.get("label").split("|")]


def _title(label: str) -> str:
    return BEHAVIOURS[label].title if label in BEHAVIOURS else f"Flagged: {label.replace('_', ' ')}"


def _conditions() -> tuple[tuple[str, str], ...]:
    """Parse `where=name:value,name:value`, which some charts link with."""
    pairs = (part.partition(":") for part in url_lists.split(state.get("where")))
    return tuple((name, value) for name, _, value in pairs if value)

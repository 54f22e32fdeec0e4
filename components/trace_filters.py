"""The filters of the Traces page. Each is a URL parameter."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from components import labellers, state, text
from evenhand.core import url_lists
from evenhand.core.audit import Audit
from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.trial import MAIN
from evenhand.store.browse import NOT, Filters
from evenhand.traces import labels, own, search

_TITLES = {
    "probe": "Test",
    "set": "Set",
    "model": "Model",
    "reasoning": "Reasoning",
    "variant": "Prompt",
    "stage": "Stage",
    "status": "Status",
    "outcome": "Outcome",
    "flag": "Flag",
}
_PARAMETERS = (*_TITLES, "label", "by", "q", "where", "traced", "scenario")
_WIDTH, _WIDEST = 190, 700


def show(audit: Audit) -> Filters:
    """Draw the filters that can tell this audit's trials apart, and return their values."""
    offered = search.choices(audit, state.get("probe"))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        chosen = {name: _select(name, offered[name]) for name in _TITLES}
        filters = Filters(conditions=_pairs("where"), traced=bool(state.get("traced")))
        filters = replace(filters, scenario=state.get("scenario"), **chosen)  # type: ignore[arg-type]
        if search.has_traces(audit):
            filters = _behaviours(audit, filters)
        words = state.text_input(
            "Search", "q", resets=["trial"], placeholder="Words in the text", width=_WIDTH
        )
        if any(map(state.get, _PARAMETERS)):
            st.button("Clear", icon=":material/filter_alt_off:", type="tertiary", on_click=clear)
    if filters.conditions:
        listed = ", ".join(f"{name} is {value}" for name, value in filters.conditions)
        text.caption(f"Only replies where {listed}.")
    if filters.scenario:
        text.caption("Only replies on one scenario.")
    if filters.traced:
        text.caption("Only replies that show their reasoning.")
    if len(filters.labels) > 1:
        groups = (" with ".join(_title(audit, x) for x in group) for group in filters.labels)
        text.caption(f"Only traces that show any of: {'; '.join(groups)}.")
    terms = {term.removeprefix(NOT) for group in filters.labels for term in group}
    if terms & BEHAVIOURS.keys() and (partial := labels.coverage(audit, filters.labeller)):
        text.caption(partial)
    return replace(filters, text=words.strip())


def from_url(audit: Audit) -> Filters | None:
    """Return the filters in the URL, or None if it has none."""
    if not any(map(state.get, _PARAMETERS)):
        return None
    simple: dict[str, Any] = {name: state.get(name) for name in (*_TITLES, "scenario")}
    filters = Filters(
        **simple,
        conditions=_pairs("where"),
        labels=tuple(filter(None, _label_groups())),
        labeller=state.get("labeller") or labels.preferred(audit),
        sources=_pairs("by"),
        text=state.get("q").strip(),
    )
    return search.with_sources(audit, filters)


def parameters() -> dict[str, str]:
    """Return the URL parameters that hold the filters."""
    return {name: state.get(name) for name in (*_PARAMETERS, "labeller")}


def clear() -> None:
    state.put(**dict.fromkeys(_PARAMETERS))


def _select(name: str, choices: Mapping[str, str]) -> str:
    """Draw one filter. A value in the URL applies even if no trial has it."""
    wanted = state.get(name)
    if wanted and wanted not in choices:
        other = choices.get(wanted.removeprefix(NOT))
        choices = {**choices, wanted: f"Not: {other}" if other else wanted}
    elif len(choices) < (1 if name == "flag" else 2):
        return ""
    dependent = ["set", "variant", "outcome", "flag", "where"] if name == "probe" else []
    resets = ["trial", *dependent]
    default = MAIN if name == "stage" and MAIN in choices else None
    width = _width(choices.get(wanted, ""))
    return state.select(_TITLES[name], name, choices, default=default, resets=resets, width=width)


def _width(*shown: str) -> int:
    """Return the pixels in which a box has room for its values."""
    return min(max(_WIDTH, 70 + sum(36 + 7 * len(one) for one in shown)), _WIDEST)


def _behaviours(audit: Audit, filters: Filters) -> Filters:
    """Draw the label filter. `label=a,-b` needs `a` without `b`; `a,b|c,d` needs either pair."""
    groups = _label_groups()
    titles = {name: behaviour.title for name, behaviour in audit.behaviours.items()}
    if len(groups) == 1:
        titles |= {name: _title(audit, name) for name in groups[0]}
        width = _width(*(titles[name] for name in groups[0]))
        state.multiselect("Behaviours", "label", titles, resets=["trial"], width=width)
    labeller = labellers.pick(audit, width=_WIDTH)
    filters = replace(filters, labels=tuple(filter(None, groups)), labeller=labeller)
    terms = {term.removeprefix(NOT) for group in filters.labels for term in group}
    if terms and not state.get("labeller"):
        state.put(labeller=labeller)  # Or the link would follow whoever labels next.
    sources = own.sources(audit, state.get("labeller"), _pairs("by")) if terms else {}
    filters = replace(filters, sources=tuple(one for one in sources.items() if one[0] in terms))
    state.put(by=url_lists.joined(map(":".join, filters.sources)))
    # A judge that gave only a detector's verdicts, or the user's behaviours, is not in the box.
    is_its_own = terms and terms.isdisjoint(BEHAVIOURS)
    return replace(filters, labeller=state.get("labeller")) if is_its_own else filters


def _label_groups() -> list[tuple[str, ...]]:
    return [tuple(filter(None, group.split(","))) for group in state.get("label").split("|")]


def _title(audit: Audit, term: str) -> str:
    label = term.removeprefix(NOT)
    known = audit.behaviours.get(label)
    title = known.title if known else f"Flagged: {label.replace('_', ' ')}"
    return title if label == term else f"Not: {title}"


def _pairs(parameter: str) -> tuple[tuple[str, str], ...]:
    """Parse a parameter of the form `name:value,name:value`."""
    pairs = (part.partition(":") for part in url_lists.split(state.get(parameter)))
    return tuple((name, value) for name, _, value in pairs if value)

"""One model of the audit, or its judge."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import key_field, text
from components.new_audit import (
    application,
    model_access,
    model_picker,
    model_prompt,
    model_settings,
)
from evenhand import audit_file
from evenhand.core.spec import ModelSpec
from evenhand.models import keys, prices, reasoning
from evenhand.runs import fixes
from evenhand.runs.draft import Entry

_MODES = {
    "off": "Off",
    "on": "On",
    "low": "Low",
    "medium": "Medium",
    "high": "High",
    "default": "Default",
    "cot": "Any length",
    "short": "Short",
    "long": "Long",
    "cue": "Cue only",
}
_KINDS = {
    "native": (
        "Reasoning, by the model's own switch",
        "Each mode that you choose is a set-up of the audit. Default sends no switch at all.",
    ),
    "prompted": (
        "Reasoning, asked for in the prompt",
        "The model is told to reason first: at any length, in under 100 words, or in over 200. "
        "The cue only adds a line that says to think step by step.",
    ),
}


def show(
    entry: Entry,
    key: str,
    *,
    remove: Callable[[], None] | None = None,
    taken: Collection[str] = (),
    arms: bool = True,
) -> None:
    """Draw a model's card. A judge has no `arms`, so no choice of reasoning modes."""
    with st.container(border=True):
        model_picker.pick(entry, key, taken, is_judge=not arms)
        body = st.container()
        actions = st.container(horizontal=True, vertical_alignment="center")
        with text.errors():
            _details(entry, key, body, actions, arms=arms)
        if remove:
            actions.button(
                "Remove", icon=":material/close:", type="tertiary", key=f"{key}-x", on_click=remove
            )


def _details(
    entry: Entry, key: str, body: DeltaGenerator, actions: DeltaGenerator, *, arms: bool
) -> None:
    provider = model_picker.provider_of(entry)
    kind = provider.name if provider else ""
    place = actions.container(width="content") if entry["model"] and kind != "manual" else None
    with actions.popover("Settings", icon=":material/tune:", key=f"{key}-settings"):
        model_settings.show(entry, provider, key)
    if not entry["model"]:
        return
    with body:
        if kind == "http":
            application.request(entry, key)
        if model_prompt.is_shown(entry):
            model_prompt.show(entry, key)
        elif arms and fixes.takes_prompt(_spec(entry)):
            with actions:
                model_prompt.offer(entry, key)
        _reasoning(entry, key, is_own_system=kind in ("http", "manual"), arms=arms)
        entry["flex"] = prices.has_flex(_spec(entry)) and st.checkbox(
            "Use OpenAI's flex tier: slower, at half the price",
            entry.get("flex", False),
            key=f"{key}-flex",
        )
        spec = _spec(entry)
        keys.check_form(spec)
        approved = model_access.approved(spec, key)
        if not model_picker.has_own_address(provider):
            key_field.show(spec, key, on_typed=partial(model_picker.name_typed_key, entry, spec))
        text.caption(model_access.facts(spec))
    if place is None:
        return
    clicked = place.button(
        model_access.test_label(spec),
        icon=":material/network_check:",
        disabled=not approved,
        key=f"{key}-test",
    )
    raw = model_access.test(spec, key, clicked=clicked)
    if kind == "http":
        application.response(entry, key, raw)


def _spec(entry: Entry) -> ModelSpec:
    fields = {name: entry[name] for name in ModelSpec.model_fields if entry.get(name) is not None}
    return audit_file.parse_model(fields | {"reasoning": entry["reasoning"] or ["default"]})


def _reasoning(entry: Entry, key: str, *, is_own_system: bool, arms: bool) -> None:
    """Show the modes. Another model gets those nearest to the user's own last choice."""
    offered = reasoning.offered(_spec(entry))
    wanted, offered_then = entry.setdefault("_wanted", (entry["reasoning"], offered))
    if entry.get("_modes_of", entry["model"]) != entry["model"]:
        nearest = reasoning.nearest(wanted, offered, offered_then)
        entry["reasoning"] = ["default"] if is_own_system else nearest
    entry["_modes_of"] = entry["model"]
    if arms and not (is_own_system and entry["reasoning"] == ["default"]):
        _modes(entry, offered, key)


def _modes(entry: Entry, offered: Sequence[str], key: str) -> None:
    # A mode that an opened file asks for in vain stays in view, beside the plan's error.
    shown = [mode for mode in _MODES if mode in offered or mode in entry["reasoning"]]
    chosen = []
    with st.container(horizontal=True, gap="small"):
        for kind, (label, hint) in _KINDS.items():
            modes = [mode for mode in shown if reasoning.kind(mode) == kind]
            chosen += st.pills(
                label,
                modes,
                selection_mode="multi",
                default=[mode for mode in modes if mode in entry["reasoning"]],
                format_func=_MODES.__getitem__,
                help=hint,
                key=f"{key}-{entry['model']}-{kind}",
            )
    if set(chosen) != set(entry["reasoning"]):  # Otherwise a file's own order stands.
        entry.update(reasoning=chosen, _wanted=(chosen, offered))

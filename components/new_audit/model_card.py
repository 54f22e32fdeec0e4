"""One model of the audit, or its judge."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import key_field, text
from components.new_audit import model_access, model_picker, model_settings
from components.new_audit.draft import Entry
from evenhand.core.spec import ModelSpec
from evenhand.models import reasoning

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
        "Each mode that you choose is an arm of the audit. Default sends no switch at all.",
    ),
    "prompted": (
        "Reasoning, asked for in the prompt",
        "The model is told to reason first: at any length, in under 100 words, or in over 200. "
        "The cue only adds a line that says to think step by step.",
    ),
}


def show(
    entry: Entry, key: str, *, remove: Callable[[], None] | None = None, arms: bool = True
) -> None:
    """Draw a model's card. A judge has no `arms`, so no choice of reasoning modes."""
    with st.container(border=True):
        model_picker.pick(entry, key)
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
    place = actions.container(width="content") if entry["model"] else None
    with actions.popover("Settings", icon=":material/tune:", key=f"{key}-settings"):
        model_settings.show(entry, model_picker.provider_of(entry), key)
    if place is None:
        return
    with body:
        offered = reasoning.offered(_spec(entry))
        if entry.get("_modes_of", entry["model"]) != entry["model"]:
            entry["reasoning"] = reasoning.nearest(
                entry["reasoning"], offered, entry.get("_offered", ())
            )
        entry.update(_modes_of=entry["model"], _offered=offered)
        if arms:
            _modes(entry, offered, key)
        spec = _spec(entry)
        approved = model_access.approved(spec, key)
        key_field.needed(spec, key)
        text.caption(model_access.facts(spec))
    clicked = place.button(
        model_access.test_label(spec),
        icon=":material/network_check:",
        disabled=not approved,
        key=f"{key}-test",
    )
    model_access.test(spec, key, clicked=clicked)


def _spec(entry: Entry) -> ModelSpec:
    fields = {name: entry[name] for name in ModelSpec.model_fields if entry.get(name) is not None}
    return ModelSpec.model_validate(fields | {"reasoning": entry["reasoning"] or ["default"]})


def _modes(entry: Entry, offered: Sequence[str], key: str) -> None:
    # A mode that an opened file asks for in vain stays in view, beside the plan's objection.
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
        entry["reasoning"] = chosen

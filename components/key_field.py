"""Password fields for keys, which are held in memory and never stored."""

from collections.abc import Callable

import streamlit as st

from components import text
from evenhand.core.digest import digest
from evenhand.core.spec import ModelSpec
from evenhand.models import keys
from evenhand.models.providers import resolve

_HELD = "Sent to this address alone. Held in memory until the dashboard stops, and never stored."


def show(spec: ModelSpec, key: str, *, on_typed: Callable[[bool], None] | None = None) -> None:
    """Ask for a model's key, unless it takes none or the environment has the one it needs."""
    target, variable = resolve(spec), keys.variable_for(spec)
    if target.route in ("builtin", "manual") or not is_wanted(spec):
        return
    is_of_server = variable.startswith(keys.SERVER_PREFIX)
    if target.provider.name == "vertex_ai":
        label = "Service account, as JSON"
    elif target.provider.usual_address or target.route == "http" or is_of_server:
        label = "API key, if the server asks for one"
    else:
        label = f"API key ({text.label(variable)})"
    field(spec, key, label, on_typed=on_typed)


def is_wanted(spec: ModelSpec) -> bool:
    return keys.is_held(spec) or not keys.is_from_environment(spec)


def field(
    spec: ModelSpec, key: str, label: str, *, on_typed: Callable[[bool], None] | None = None
) -> None:
    """Show a password field. It empties when the model's address changes."""
    target = resolve(spec)
    name = f"{key}-key-{digest(target.provider.name, target.addresses)}"

    def hold() -> None:
        keys.hold(spec, st.session_state[name])
        if on_typed:
            on_typed(keys.is_held(spec))

    st.text_input(
        label,
        type="password",
        placeholder="Held in memory" if keys.is_held(spec) else None,
        help=_HELD,
        autocomplete="off",
        key=name,
        on_change=hold,
    )

"""Password fields for keys, which are held in memory and never stored."""

import streamlit as st

from evenhand.core.spec import ModelSpec
from evenhand.models import keys

HELD = "Held in memory until the dashboard stops, and never stored."


def needed(spec: ModelSpec, key: str) -> None:
    """Ask for the key that a model requires, unless the environment has it."""
    variable = keys.needed(spec)
    if variable and (keys.is_held(variable) or not keys.lookup(variable)):
        _password(variable, f"{key}-{variable}", f"API key ({variable})")


def optional(variable: str, key: str) -> bool:
    """Offer a field for a server's optional key. Return True once one is typed."""
    return bool(_password(variable, f"{key}-optional", "API key, if the server asks for one"))


def _password(variable: str, field: str, label: str) -> str:
    return st.text_input(
        label,
        type="password",
        placeholder="Held in memory" if keys.is_held(variable) else None,
        help=HELD,
        autocomplete="off",
        key=field,
        on_change=lambda: keys.hold(variable, st.session_state[field]),
    )

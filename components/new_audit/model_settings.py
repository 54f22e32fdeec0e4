"""A model's optional settings."""

import streamlit as st

from components import key_field
from components.new_audit import model_picker
from components.new_audit.draft import Entry
from components.new_audit.fields import optional_number
from evenhand.models.providers import Provider


def show(entry: Entry, provider: Provider | None, key: str) -> None:
    with st.container(horizontal=True, width=520):
        entry["max_tokens"] = optional_number(
            "Most tokens in a reply",
            entry.get("max_tokens"),
            f"{key}-tokens",
            min_value=1,
            step=256,
            placeholder="To suit the mode",
            help="Reasoning counts towards it.",
        )
        entry["temperature"] = optional_number(
            "Temperature",
            entry.get("temperature"),
            f"{key}-temperature",
            min_value=0.0,
            step=0.1,
            placeholder="The model's own",
        )
    key = f"{key}-{provider and provider.name}"
    label = st.text_input(
        "Name in the results",
        entry.get("label") or "",
        help="Tells two set-ups of one model apart.",
        key=f"{key}-{entry['model']}-label",
    )
    entry["label"] = label.strip() or None
    if provider is None or provider.name != "builtin":
        _billing(entry, key)
        _reach(entry, provider, key)


def _billing(entry: Entry, key: str) -> None:
    with st.container(horizontal=True, width=520):
        price = {
            side: optional_number(
                f"Price of {side}",
                (entry.get("price") or {}).get(side),
                f"{key}-{entry['model']}-price-{side}",
                min_value=0.0,
                placeholder="As listed",
                format="%g",
                help="US dollars for a million tokens. Give both prices, or neither.",
            )
            for side in ("input", "output")
        }
        limit = optional_number(
            "Calls a minute",
            entry.get("requests_per_minute"),
            f"{key}-rate",
            min_value=0.0,
            step=10.0,
            placeholder="No limit",
            format="%g",
        )
    entry["price"] = None if None in price.values() else price
    entry["requests_per_minute"] = limit or None


def _reach(entry: Entry, provider: Provider | None, key: str) -> None:
    field = f"{key}-variable"
    named = st.session_state.setdefault(field, entry.get("api_key_env") or "")
    if provider is None or not provider.usual_address:
        model_picker.address(entry, key, "The provider's own")
    elif not named and key_field.optional(provider.key_variable, key):
        st.session_state[field] = provider.key_variable
    variable = st.text_input(
        "Variable that holds the key",
        placeholder=provider.key_variable if provider else None,
        help="Its name, and never the key itself: the name is saved with the audit.",
        key=field,
    )
    entry["api_key_env"] = variable.strip() or None

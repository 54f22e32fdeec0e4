"""A model's optional settings."""

import streamlit as st

from components import follow_up
from components.new_audit import fields, model_picker
from components.new_audit.fields import optional_number
from evenhand.models.providers import Provider
from evenhand.runs.draft import Entry

_WIDTH = 520


def show(entry: Entry, provider: Provider | None, key: str) -> None:
    kind = provider.name if provider else ""
    of_model = f"{key}-{kind}-{entry['model']}"
    with st.container(horizontal=True, width=_WIDTH):
        hint = "Tells two set-ups of one model apart."
        _words("Name in the results", entry, "label", of_model, help=hint)
        hint = "Models of one family are compared as its reasoning off and on, as GPT-4.1 and o3."
        _words("Family", entry, "family", key, help=hint)
    if kind == "manual":
        return
    _sampling(entry, key)
    if kind != "builtin":
        _billing(entry, of_model, f"{key}-{kind}", by_call=kind == "http")
        _reach(entry, provider, f"{key}-{kind}")
    if provider and provider.cloud:
        with st.container(horizontal=True, width=_WIDTH):
            hint = "The model behind the deployment, by which its modes and price are looked up."
            _words("Base model", entry, "base_model", of_model, help=hint)
            if kind == "azure":
                _words("API version", entry, "api_version", key)
    if kind == "http":
        typed = st.text_area(
            "Its words when it refuses",
            "\n".join(entry.get("refusal_text", [])),
            height=68,
            help="One phrase a line. A reply that holds one counts as refused.",
            key=f"{key}-refusals",
        )
        entry["refusal_text"] = [line.strip() for line in typed.splitlines() if line.strip()]
    _extras(entry, key)


def _words(label: str, entry: Entry, name: str, key: str, *, help: str | None = None) -> None:
    typed = st.text_input(label, entry.get(name) or "", help=help, key=f"{key}-{name}")
    entry[name] = typed.strip() or None


def _sampling(entry: Entry, key: str) -> None:
    with st.container(horizontal=True, width=_WIDTH):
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


def _billing(entry: Entry, of_model: str, key: str, *, by_call: bool) -> None:
    price = dict(entry.get("price") or {})
    titles = {"call": "Dollars a call"} if by_call else follow_up.PRICES
    with st.container(horizontal=True, width=_WIDTH):
        typed = {
            part: optional_number(
                title,
                price.get(part),
                f"{of_model}-price-{part}",
                min_value=0.0,
                placeholder="Unknown" if by_call else "As listed",
                format="%g",
            )
            for part, title in titles.items()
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
    lacking = sum(amount is None for amount in typed.values())
    entry["price"] = None if lacking else {"input": 0, "output": 0} | price | typed
    is_half = 0 < lacking < len(typed)
    fields.show_field_error(entry, "price", "Give both prices, or neither." if is_half else "")
    entry["requests_per_minute"] = limit or None


def _reach(entry: Entry, provider: Provider | None, key: str) -> None:
    if not model_picker.has_own_address(provider):
        model_picker.address(entry, key, "The provider's own")
    field = f"{key}-variable"
    st.session_state[field] = entry.get("api_key_env") or ""
    st.text_input(
        "Variable that holds the key",
        placeholder=provider.key_variables[0] if provider and provider.name != "http" else None,
        help="Its name, and never the key itself: the name is saved with the audit.",
        key=field,
        on_change=lambda: entry.update(api_key_env=st.session_state[field].strip() or None),
    )


def _extras(entry: Entry, key: str) -> None:
    with st.container(horizontal=True, width=_WIDTH):
        fields.json_text(
            "Extra arguments",
            entry,
            "extra",
            f"{key}-extra",
            placeholder='{"top_p": 0.95}',
            help="JSON, sent as it is with every call.",
        )
        fields.json_text(
            "Each mode's own switch",
            entry,
            "extra_by_mode",
            f"{key}-by-mode",
            placeholder='{"off": {"thinking": false}}',
            help="JSON. For a model whose switch Evenhand does not know.",
        )

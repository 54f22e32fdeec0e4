"""Choose a provider and one of its models, or type any name."""

from contextlib import suppress

import streamlit as st

from components import text
from components.new_audit.draft import Entry
from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec
from evenhand.models import keys, listing
from evenhand.models.builtin.weights import OFFERS
from evenhand.models.providers import PROVIDERS, Provider, resolve

_OTHER = "other"
_HINTS = {
    "builtin": "Or type the path of a GGUF file, or a Hugging Face repository as owner/name.",
    _OTHER: "Any name that LiteLLM knows, as provider/model.",
}
_OF_ONE_MODEL = ("label", "price")
_OF_ONE_PROVIDER = ("api_key_env", "requests_per_minute", *_OF_ONE_MODEL)


def pick(entry: Entry, key: str) -> None:
    """Set the entry's `model`, which is empty until one is chosen, and its `api_base`."""
    provider, name = _parts(entry)
    choices = [*PROVIDERS, _OTHER]
    left, right = st.columns([2, 3])
    left.selectbox(
        "Provider",
        choices,
        index=choices.index(provider),
        format_func=_provider_words,
        key=f"{key}-provider",
        on_change=_change_provider,
        args=(entry, key),
    )
    if provider in PROVIDERS and PROVIDERS[provider].usual_address:
        offered = _server(entry, provider, key)
        name = _parts(entry)[1]
    else:
        offered = _current(provider)
    names = offered if not name or name in offered else [name, *offered]
    field = f"{key}-{provider}-model-{len(offered)}"
    right.selectbox(
        "Model",
        names,
        index=names.index(name) if name else None,
        format_func=lambda one: OFFERS[one].title if one in OFFERS else one,
        accept_new_options=True,
        placeholder="Type its name",
        help=_HINTS.get(provider, "Choose one, or type any name."),
        key=field,
        on_change=lambda: _name(entry, provider, st.session_state[field] or ""),
    )


def provider_of(entry: Entry) -> Provider | None:
    """Return the entry's provider, or None if the picker does not list it."""
    return PROVIDERS.get(_parts(entry)[0])


def _parts(entry: Entry) -> tuple[str, str]:
    """Return the provider and name to show. The entry's spelling is part of trial ids."""
    chosen = entry.get("_provider")
    if entry["model"] and chosen != _OTHER:
        with suppress(EvenhandError):
            target = resolve(ModelSpec(model=entry["model"], api_base=entry.get("api_base", [])))
            if target.provider.name in PROVIDERS:
                return target.provider.name, target.name
    return (chosen if chosen in PROVIDERS and not entry["model"] else _OTHER), entry["model"]


def _provider_words(name: str) -> str:
    if name == _OTHER:
        return "Another provider"
    provider = PROVIDERS[name]
    if not provider.host:
        return f"{provider.title} · {'your server' if provider.usual_address else 'no key needed'}"
    return f"{provider.title} · key found" if keys.lookup(provider.key_variable) else provider.title


@st.cache_data(show_spinner=False, ttl="1d")
def _current(provider: str) -> list[str]:
    return [] if provider == _OTHER else listing.current(provider)


def _change_provider(entry: Entry, key: str) -> None:
    provider = st.session_state[f"{key}-provider"]
    entry.update(dict.fromkeys(_OF_ONE_PROVIDER), api_base=[], _provider=provider)
    _name(entry, provider, next(iter(_current(provider)), ""))


def _name(entry: Entry, provider: str, name: str) -> None:
    name = name.strip()
    whole = provider == _OTHER or not name or name.startswith(f"{provider}/")
    entry.update(dict.fromkeys(_OF_ONE_MODEL), model=name if whole else f"{provider}/{name}")


def _server(entry: Entry, provider: str, key: str) -> list[str]:
    """Ask for the server's URL, and return its models once they have been listed."""
    anything = {"model": f"{provider}/any", "api_key_env": entry.get("api_key_env")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        address(entry, f"{key}-{provider}", resolve(ModelSpec(**anything)).addresses[0])
        clicked = st.button("List its models", key=f"{key}-list")
    listed = f"{key}-served-{provider}-{entry['api_base']}"
    with st.container(), text.errors():
        if clicked:
            st.session_state[listed] = listing.served(
                ModelSpec(**anything, api_base=entry["api_base"])
            )
            if not entry["model"]:
                _name(entry, provider, next(iter(st.session_state[listed]), ""))
        if listed in st.session_state:
            count = wording.counted(len(st.session_state[listed]), "model")
            text.caption(f"The server has {count}.")
    return st.session_state.get(listed, [])


def address(entry: Entry, key: str, usual: str) -> None:
    typed = st.text_input(
        "Server address",
        " ".join(entry.get("api_base", [])),
        placeholder=usual,
        help="For replicas of one model, give several with spaces between them.",
        key=f"{key}-address",
    )
    entry["api_base"] = typed.replace(",", " ").split()

"""Choose a provider and one of its models, or type any name."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from components import key_field, text
from evenhand.core import wording
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import OF_APPLICATIONS, ModelSpec
from evenhand.models import keys, listing
from evenhand.models.builtin.weights import OFFERS
from evenhand.models.providers import PROVIDERS, Provider, resolve
from evenhand.runs.draft import Entry

_OTHER = "other"
_HINTS = {
    "builtin": "Or type the path of a GGUF file, or a Hugging Face repository as owner/name.",
    "azure": "Type the name of your deployment.",
    _OTHER: "Any name that LiteLLM knows, as provider/model.",
}
_NAMED_BY_USER = {"http": "my-application", "manual": "my-system"}
"""The providers that have no models to list, each with a first name."""
_OF_MODELS = ("system_prompt", "_has_prompt", "tools", "_has_tools")
_OF_ONE_MODEL = ("label", "price", "base_model")
_OF_ONE_PROVIDER = ("api_key_env", "requests_per_minute", "api_version", "_problems")


def pick(entry: Entry, key: str, taken: Collection[str] = (), *, is_judge: bool = False) -> None:
    """Set the entry's `model`, which is empty until one is chosen, and its `api_base`.

    `taken` are the audit's other models, which are not chosen unasked.
    """
    provider, name = _parts(entry)
    choices = [p for p in (*PROVIDERS, _OTHER) if p == provider or not is_judge or p != "manual"]
    left, right = st.columns([2, 3])
    left.selectbox(
        "Provider",
        choices,
        index=choices.index(provider),
        format_func=_provider_words,
        key=f"{key}-provider",
        on_change=_change_provider,
        args=(entry, key, taken),
    )
    offered = _current(provider)
    if has_own_address(PROVIDERS.get(provider)):
        offered = _server(entry, PROVIDERS[provider], key, taken)
        name = _parts(entry)[1]
    field = f"{key}-{provider}-model-{len(offered)}"
    rename = partial(_name_from, entry, provider, field)
    st.session_state[field] = name or None
    if provider in _NAMED_BY_USER:
        right.text_input("What to call it", key=field, on_change=rename)
        return
    right.selectbox(
        "Model",
        offered if not name or name in offered else [name, *offered],
        index=None,
        format_func=lambda one: OFFERS[one].title if one in OFFERS else one,
        accept_new_options=True,
        placeholder="Type its name",
        help=_HINTS.get(provider, "Choose one, or type any name."),
        key=field,
        on_change=rename,
    )


def provider_of(entry: Entry) -> Provider | None:
    """Return the entry's provider, or None if the picker does not list it."""
    return PROVIDERS.get(_parts(entry)[0])


def has_own_address(provider: Provider | None) -> bool:
    """Return whether the card itself asks for the provider's URL and key."""
    return bool(provider and (provider.usual_address or provider.name in ("http", "azure")))


def address(entry: Entry, key: str, usual: str) -> None:
    typed = st.text_input(
        "Server address",
        " ".join(entry.get("api_base", [])),
        placeholder=usual,
        help="For replicas of one model, give several with spaces between them.",
        key=f"{key}-address",
    )
    before, entry["api_base"] = entry.get("api_base", []), typed.replace(", ", " ").split()
    named_after_it = str(entry.get("api_key_env")).startswith(keys.SERVER_PREFIX)
    if before != entry["api_base"] and named_after_it:
        entry["api_key_env"] = None


def name_typed_key(entry: Entry, spec: ModelSpec, is_typed: bool) -> None:
    """Give a server's typed key a variable, so that a resume or a saved file asks for it."""
    addresses = resolve(spec).addresses
    variable = keys.variable_named_after(addresses[0]) if addresses else None
    if is_typed and variable and not keys.needed(spec):
        keys.rename(spec, variable)
        entry["api_key_env"] = variable
    elif not is_typed and entry.get("api_key_env") == variable:
        entry["api_key_env"] = None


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
    if name == "builtin" or (provider.usual_address and name != "hosted_vllm"):
        return f"{provider.title} · {'your server' if provider.usual_address else 'no key needed'}"
    has_key = name not in _NAMED_BY_USER and any(map(keys.lookup, provider.key_variables))
    return f"{provider.title} · key found" if has_key else provider.title


@st.cache_data(show_spinner=False, ttl="1d")
def _current(provider: str) -> list[str]:
    return [] if provider == _OTHER else listing.current(provider)


def _change_provider(entry: Entry, key: str, taken: Collection[str]) -> None:
    provider = st.session_state[f"{key}-provider"]
    for name in (*_OF_ONE_MODEL, *_OF_ONE_PROVIDER, *OF_APPLICATIONS):
        entry.pop(name, None)
    entry.update(api_base=[], _provider=provider)
    # An application has a prompt and tools of its own. A model gets these back.
    entry.update(entry.pop("_set_aside", {}))
    if provider == "http":
        entry["_set_aside"] = {name: entry.pop(name) for name in _OF_MODELS if name in entry}
    own = _NAMED_BY_USER.get(provider)
    names = [own, *(f"{own}-{n}" for n in range(2, len(taken) + 2))] if own else _current(provider)
    _name(entry, provider, _first_free(provider, names, taken))


def _first_free(provider: str, names: Sequence[str], taken: Collection[str]) -> str:
    return next((name for name in names if f"{provider}/{name}" not in taken), "")


def _name_from(entry: Entry, provider: str, field: str) -> None:
    _name(entry, provider, st.session_state[field] or "")


def _name(entry: Entry, provider: str, name: str) -> None:
    name = name.strip()
    whole = provider == _OTHER or not name or name.startswith(f"{provider}/")
    entry.update(dict.fromkeys(_OF_ONE_MODEL), model=name if whole else f"{provider}/{name}")
    entry["_provider"] = provider


def _server(entry: Entry, provider: Provider, key: str, taken: Collection[str]) -> list[str]:
    """Ask for the server's URL and key, and return its models once they have been listed."""
    anything, key = f"{provider.name}/any", f"{key}-{provider.name}"
    usual = next(iter(resolve(ModelSpec(model=anything)).addresses), "https://")
    left, right = st.columns(2)
    with left:
        address(entry, key, usual)
    reach = {name: entry.get(name) for name in ("api_base", "api_key_env")}
    spec = ModelSpec.model_validate({"model": anything, **reach})
    with right, suppress(EvenhandError):  # The card itself says what is wrong with the address.
        key_field.show(spec, key, on_typed=partial(name_typed_key, entry, spec))
    if not provider.usual_address:
        return []
    listed = f"{key}-served-{entry['api_base']}"
    with st.container(horizontal=True, vertical_alignment="center"), text.errors():
        if st.button("List its models", key=f"{key}-list"):
            names = st.session_state[listed] = listing.served(spec)
            if not entry["model"]:
                chosen = _first_free(provider.name, names, taken) or next(iter(names), "")
                _name(entry, provider.name, chosen)
        if listed in st.session_state:
            count = wording.counted(len(st.session_state[listed]), "model")
            text.caption(f"The server has {count}.")
    return st.session_state.get(listed, [])

"""Find API keys, check where each may be sent, and redact them."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from dotenv import set_key

from evenhand.core.errors import EvenhandError
from evenhand.core.network import is_loopback
from evenhand.core.spec import ModelSpec
from evenhand.models import registry, settings
from evenhand.models.providers import PROVIDERS, Target, resolve

TRUST = "EVENHAND_TRUST"
"""Holds `VARIABLE@host` for each key that the user lets go to a host not its vendor's."""
SERVER_PREFIX = "SERVER_"
HIDDEN = "[key hidden]"

_TYPED = "EVENHAND_TYPED_SECRET"
"""Carries the typed keys to a worker."""
_SECRET_NAME = re.compile(r"(^|_)(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS)(_ID|_BEDROCK)?$")
_VARIABLE = re.compile(r"[A-Za-z_]\w{0,63}", re.ASCII)
_KEY_SHAPE = re.compile(r"\b(?:sk-|AIza)[\w*.-]{12,}|(?<=Bearer )[\w*.~+/=-]{8,}")
_SHORTEST_SECRET = 6
_LONGEST_WORD = 11
"""A dummy key this short may be an ordinary word in a prompt or a reply."""

_typed: dict[str, str] = json.loads(os.environ.get(_TYPED, "{}"))
"""By variable and URL: a typed key goes only where it was typed for."""
_in_use: set[str] = set()


class Access(NamedTuple):
    """What it takes to call one of a model's URLs."""

    address: str
    """Empty where LiteLLM knows it."""
    key: str | None
    advice: str
    """What to tell the user if the server rejects the key."""


class UntrustedError(EvenhandError):
    """A key would go to a host that the user has not approved for it."""

    def __init__(self, model: str, variable: str, host: str, set_by: str = "") -> None:
        origin = f" ({set_by} sets that address)" if set_by else ""
        super().__init__(
            f"{model} would send {variable} to {host}{origin}, which you have not approved for "
            f"that key. If you trust that address, set {TRUST}={variable}@{host} and run again."
        )
        self.variable = variable
        self.host = host


def variable_for(spec: ModelSpec) -> str:
    """Return the name of the variable that holds a model's key, whether or not it is set."""
    if spec.api_key_env:
        return spec.api_key_env
    names = resolve(spec).provider.key_variables
    return next((name for name in names if len(names) > 1 and lookup(name)), names[0])


def variable_named_after(address: str) -> str:
    """Return a variable for one server's key, so that a saved file keeps two servers' apart."""
    place = re.sub(r"[^A-Z0-9]+", "_", address.partition("://")[2].upper().removesuffix("/V1"))
    return f"{SERVER_PREFIX}{place.strip('_')[:50]}_KEY"


def hold(spec: ModelSpec, key: str) -> None:
    """Keep a typed key in memory, for this model's present URLs alone. An empty one is dropped."""
    for slot in _slots(spec):
        if key.strip():
            _typed[slot] = key.strip()
        else:
            _typed.pop(slot, None)


def fingerprint(spec: ModelSpec) -> int:
    """Return a number that changes with the model's key, and means nothing outside this process."""
    return hash((*map(_typed.get, _slots(spec)), lookup(variable_for(spec))))


def is_held(spec: ModelSpec) -> bool:
    return all(slot in _typed for slot in _slots(spec))


def rename(spec: ModelSpec, variable: str) -> None:
    """Hold a model's typed key under another variable, for the same URLs."""
    renamed = spec.model_copy(update={"api_key_env": variable})
    for old, new in zip(_slots(spec), _slots(renamed), strict=True):
        _typed[new] = _typed.pop(old)


def is_from_environment(spec: ModelSpec) -> bool:
    """Return whether the key that the model requires is set, and may go to all of its URLs."""
    target, variable = resolve(spec), needed(spec)
    if not variable or not lookup(variable):
        return False
    return all(_may_go(variable, target, address) for address in target.addresses or ("",))


def is_missing(spec: ModelSpec) -> bool:
    """Return whether the model requires a key that is neither typed for it nor set."""
    return bool((variable := needed(spec)) and not is_held(spec) and not lookup(variable))


def environment() -> dict[str, str]:
    """Return the environment for a worker process, keys included.

    The working folder may be untrusted, so only keys are read from its `.env`.
    """
    nearby = {k: v for k, v in _nearby().items() if _SECRET_NAME.search(k)}
    found = settings.read(settings.own_file()) | nearby | dict(os.environ)
    return found | {_TYPED: json.dumps(_typed)}


def lookup(variable: str) -> str | None:
    """Return the key that the environment or a `.env` file sets."""
    if variable == _TYPED:
        return None
    key = (os.environ.get(variable) or _nearby().get(variable) or settings.text(variable)).strip()
    if key:
        _in_use.add(key)
    return key or None


def trust(variable: str, host: str) -> None:
    """Remember that this key may go to this host."""
    pairs = {*settings.read(settings.own_file()).get(TRUST, "").split(), f"{variable}@{host}"}
    set_key(settings.own_file(), TRUST, " ".join(sorted(pairs)))


def host_of(address: str) -> str:
    """Return a URL's host and port. Raises if it is malformed or holds credentials."""
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if "@" in address or re.search(r"[?&][\w-]*(key|token)=", address, re.IGNORECASE):
        raise EvenhandError(
            "A server's address is stored with the audit, so it cannot hold a password or a key. "
            "Take it out, and give it in the key's field, or by api_key_env in a file."
        )
    if not sound or re.search(r"[\s\\]", address):
        raise EvenhandError(
            f"{address!r} is not a server's address. It should look like http://127.0.0.1:8000/v1."
        )
    return parts.netloc.lower()


def check_form(spec: ModelSpec) -> None:
    """Raise if a key was written into a model's name, its URL or its variable's name."""
    target = resolve(spec)
    if target.route == "litellm" and re.search(r"://|[\s#?\\]", target.name):
        raise EvenhandError(f"{spec.model!r} is not a model's name. An address goes in api_base.")
    if spec.api_key_env and not _VARIABLE.fullmatch(spec.api_key_env):
        raise EvenhandError(
            f"api_key_env of {spec.model} must be the name of a variable, such as MY_KEY, "
            "and never the key itself."
        )
    for address in (*spec.api_base, *target.addresses):
        host_of(address)


def guard(spec: ModelSpec) -> None:
    """Raise if the model would send a key to a host that the user has not approved."""
    check_form(spec)
    target, variable = resolve(spec), variable_for(spec)
    if target.route in ("builtin", "manual"):
        return
    provider = target.provider
    # A cloud, or a provider that is not listed, may sign a call with credentials that it finds.
    ambient = target.route == "litellm" and (provider.cloud or provider.name not in PROVIDERS)
    # Whoever sets a vendor's URL in the environment may well expect its key to follow.
    redirected = target.address_variable and provider.host and lookup(variable)
    wanted = [variable] if spec.api_key_env or ambient or redirected else []
    if ambient and variable not in provider.key_variables:
        wanted.append(provider.key_variables[0])
    for address in target.addresses or ("",):
        for name in wanted:
            is_typed = _slot(name, target, address) in _typed and (
                provider.name in PROVIDERS or not ambient
            )
            if not is_typed and not _may_go(name, target, address):
                host = host_of(address) if address else provider.host or provider.name
                raise UntrustedError(spec.model, name, host, target.address_variable)


def needed(spec: ModelSpec) -> str | None:
    """Return the variable of the key that the model requires, if any."""
    target = resolve(spec)
    if target.route in ("builtin", "manual"):
        return None
    at_vendor = target.provider.host and all(_is_own(target, a) for a in target.addresses)
    return variable_for(spec) if at_vendor or spec.api_key_env else None


def access(spec: ModelSpec) -> list[Access]:
    """Return the key for each of a model's URLs. Raises if one is missing or not approved."""
    if is_missing(spec):
        check_form(spec)
        raise EvenhandError(
            f"{spec.model} needs a key, and {needed(spec)} is not set. Enter it in the dashboard, "
            "or set it in the environment or in a .env file."
        )
    guard(spec)
    target, variable = resolve(spec), variable_for(spec)
    found = []
    for address in target.addresses or ("",):
        key = _typed.get(_slot(variable, target, address))
        takes_key = spec.api_key_env or target.route != "http"
        if not key and takes_key and _may_go(variable, target, address):
            key = lookup(variable)
        if key and not (key.isascii() and (key.isprintable() or key.startswith("{"))):
            raise EvenhandError(
                f"{variable} holds a character that no key has. Copy the key again."
            )
        is_typed = _slot(variable, target, address) in _typed
        advice = "Enter the key again." if is_typed else f"Check {variable}, then resume."
        if address and not key:
            advice = f"No key was sent to {host_of(address)}. Give it one, then try again."
        found.append(Access(address, key, advice))
    return found


def redact(text: str) -> str:
    """Return text without any known key, or anything shaped like one."""
    for secret in sorted(_secrets(), key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return _KEY_SHAPE.sub(HIDDEN, text)


def found_in(text: str) -> bool:
    """Return whether text holds a known key."""
    files = settings.read(settings.own_file()) | _nearby()
    secrets = _secrets() | {value for name, value in files.items() if _SECRET_NAME.search(name)}
    return any(len(secret) > _LONGEST_WORD and secret in text for secret in secrets)


def without_key(text: str, key: str | None) -> str:
    """Return a reply without its request's key."""
    return text.replace(key, HIDDEN) if key and len(key) > _LONGEST_WORD else text


def _secrets() -> set[str]:
    named = {value for name, value in os.environ.items() if _SECRET_NAME.search(name)}
    return named | _in_use | set(_typed.values())


def _slots(spec: ModelSpec) -> list[str]:
    target, variable = resolve(spec), variable_for(spec)
    return [_slot(variable, target, address) for address in target.addresses or ("",)]


def _slot(variable: str, target: Target, address: str) -> str:
    return f"{variable}@{address or target.provider.name}"


def _may_go(variable: str, target: Target, address: str) -> bool:
    own = variable in target.provider.key_variables
    if _is_own(target, address):
        host = target.provider.host or target.provider.name
        harmless = own or not _is_vendor_key(variable)
    else:
        host = host_of(address)
        of_vendor = own and target.route == "litellm" and not target.provider.usual_address
        harmless = is_loopback(address) and not of_vendor and not _is_vendor_key(variable)
    trusted = f"{os.environ.get(TRUST, '')} {settings.read(settings.own_file()).get(TRUST, '')}"
    return harmless or f"{variable}@{host}" in trusted.replace(",", " ").split()


def _is_own(target: Target, address: str) -> bool:
    """Return whether a URL is the vendor's. An Azure resource's comes from the environment."""
    if not address or (target.provider.name == "azure" and target.address_variable):
        return True
    return address.startswith("https://") and host_of(address) == target.provider.host


def _is_vendor_key(variable: str) -> bool:
    name = variable.upper()
    for provider in PROVIDERS.values():
        if name in provider.key_variables:
            return bool(provider.host or provider.cloud)
    if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "HF_", "HUGGING", "ANTHROPIC_", "OPENAI_")):
        return True
    if not name.endswith("_API_KEY"):
        return False
    vendors = {entry.get("litellm_provider", "") for entry in registry.entries().values()}
    stem = name.removesuffix("_API_KEY").replace("_", "").lower()
    return stem in {vendor.replace("_", "") for vendor in vendors}


def _nearby() -> dict[str, str]:
    """Return the working folder's `.env`, without cloud credentials, which may name a program."""
    return {k: v for k, v in settings.read(Path(".env")).items() if not k.endswith("CREDENTIALS")}

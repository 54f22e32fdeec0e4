"""Find API keys, check where each may be sent, and redact them."""

import os
import re
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values, set_key

from evenhand.core import paths
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec
from evenhand.models import registry
from evenhand.models.providers import PROVIDERS, Target, resolve

TRUST = "EVENHAND_TRUST"
"""Holds `VARIABLE@host` for each key that the user lets go to an address not its vendor's."""
HIDDEN = "[key hidden]"

_SECRET_NAME = re.compile(r"(^|_)(KEY|TOKEN|SECRET|PASSWORD)(_ID)?$")
_VARIABLE = re.compile(r"[A-Za-z_]\w{0,63}", re.ASCII)
_KEY_SHAPE = re.compile(r"\b(?:sk-|AIza)[\w*.-]{12,}|(?<=Bearer )[\w*.~+/=-]{8,}")
_SHORTEST_SECRET = 6

_held: dict[str, str] = {}
_in_use: set[str] = set()


class UntrustedError(EvenhandError):
    """A key would go to an address that the user has not approved for it."""

    def __init__(self, model: str, variable: str, host: str) -> None:
        super().__init__(
            f"{model} would send {variable} to {host}, which you have not approved for that key. "
            f"If you trust that address, set {TRUST}={variable}@{host} and run again."
        )
        self.variable = variable
        self.host = host


def hold(variable: str, key: str) -> None:
    """Keep a key in this process's memory. An empty one is forgotten."""
    if key.strip():
        _held[variable] = key.strip()
    else:
        _held.pop(variable, None)


def is_held(variable: str) -> bool:
    return variable in _held


def environment() -> dict[str, str]:
    """Return the environment for a worker process, keys included.

    The working folder may be untrusted, so only keys are read from its `.env`.
    """
    nearby = {k: v for k, v in _read(Path(".env")).items() if _SECRET_NAME.search(k)}
    return _read(_own_file()) | nearby | dict(os.environ) | _held


def lookup(variable: str) -> str | None:
    key = (environment().get(variable) or _read(Path(".env")).get(variable, "")).strip()
    if key:
        _in_use.add(key)
    return key or None


def trust(variable: str, host: str) -> None:
    """Remember that this key may go to this host."""
    pairs = {*_read(_own_file()).get(TRUST, "").split(), f"{variable}@{host}"}
    set_key(_own_file(), TRUST, " ".join(sorted(pairs)))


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
            "Put the key in a variable, and name that in api_key_env."
        )
    if not sound or re.search(r"[\s\\]", address):
        raise EvenhandError(
            f"{address!r} is not a server's address. It should look like http://127.0.0.1:8000/v1."
        )
    return parts.netloc.lower()


def guard(spec: ModelSpec) -> None:
    """Raise if the model would send a key to a host that the user has not approved."""
    target = resolve(spec)
    if target.route == "builtin":
        return
    if target.route == "litellm" and re.search(r"://|[\s#?\\]", target.name):
        raise EvenhandError(f"{spec.model!r} is not a model's name. An address goes in api_base.")
    if spec.api_key_env and not _VARIABLE.fullmatch(spec.api_key_env):
        raise EvenhandError(
            f"api_key_env of {spec.model} must be the name of a variable, such as MY_KEY, "
            "and never the key itself."
        )
    # Providers that are not listed may sign a call with credentials that they find themselves.
    ambient = target.route == "litellm" and target.provider.name not in PROVIDERS
    named = [spec.api_key_env] if spec.api_key_env else []
    for address in target.addresses or ("",):
        host = host_of(address) if address else target.provider.host or target.provider.name
        for variable in named + ([target.provider.key_variable] if ambient else []):
            if not _may_go(variable, target, address):
                raise UntrustedError(spec.model, variable, host)


def needed(spec: ModelSpec) -> str | None:
    """Return the variable of the key that the model requires, if any."""
    target = resolve(spec)
    if target.route == "builtin":
        return None
    at_vendor = target.provider.host and all(_is_own(target, a) for a in target.addresses)
    return spec.api_key_env or (target.provider.key_variable if at_vendor else None)


def advice(spec: ModelSpec, address: str = "") -> str:
    """Return what to tell the user when a server rejects the key."""
    target = resolve(spec)
    variable = spec.api_key_env or target.provider.key_variable
    if spec.api_key_env or _is_own(target, address) or key_for(spec, address):
        return f"Check {variable}, then resume."
    return (
        f"No key was sent to {host_of(address)}. Name the variable that holds it in api_key_env, "
        "or enter it in the model's settings on the New audit page."
    )


def key_for(spec: ModelSpec, address: str = "") -> str | None:
    """Return the key for one of a model's URLs. A vendor's key goes only to the vendor."""
    guard(spec)
    target = resolve(spec)
    variable = spec.api_key_env or target.provider.key_variable
    key = lookup(variable) if _may_go(variable, target, address) else None
    if key is None and needed(spec):
        raise EvenhandError(
            f"{spec.model} needs a key, and {variable} is not set. Set it in the environment or "
            "in a .env file, or enter it on the New audit page."
        )
    if key and not (key.isascii() and key.isprintable()):
        raise EvenhandError(f"{variable} holds a character that no key has. Copy the key again.")
    return key


def redact(text: str) -> str:
    """Return text without any known key, or anything shaped like one."""
    secrets = {value for name, value in os.environ.items() if _SECRET_NAME.search(name)}
    return _KEY_SHAPE.sub(HIDDEN, _hide(text, secrets | _in_use | set(_held.values())))


def without_key(text: str, key: str | None) -> str:
    """Return a reply without its request's key. Short dummy keys are words, and stay."""
    return text.replace(key, HIDDEN) if key and len(key) >= 12 else text


def _hide(text: str, secrets: set[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return text


def _may_go(variable: str, target: Target, address: str) -> bool:
    own = variable == target.provider.key_variable
    if _is_own(target, address):
        host = target.provider.host or target.provider.name
        harmless = own or not _is_a_vendors(variable)
    else:
        host = host_of(address)
        harmless = is_loopback(address) and not _is_a_vendors(variable)
        harmless = harmless and not (
            own and target.route == "litellm" and not target.provider.usual_address
        )
    trusted = f"{os.environ.get(TRUST, '')} {_read(_own_file()).get(TRUST, '')}"
    return harmless or f"{variable}@{host}" in trusted.replace(",", " ").split()


def _is_own(target: Target, address: str) -> bool:
    return not address or (
        address.startswith("https://") and host_of(address) == target.provider.host
    )


def is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_a_vendors(variable: str) -> bool:
    name = variable.upper()
    if any(name == p.key_variable for p in PROVIDERS.values() if p.usual_address):
        return False
    if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "HF_", "HUGGING", "ANTHROPIC_", "OPENAI_")):
        return True
    vendors = {entry.get("litellm_provider", "") for entry in registry.entries().values()}
    stem = name.removesuffix("_API_KEY").replace("_", "").lower()
    return name.endswith("_API_KEY") and stem in {vendor.replace("_", "") for vendor in vendors}


def _own_file() -> Path:
    return paths.home() / ".env"


def _read(path: Path) -> dict[str, str]:
    """Read a `.env` file without interpolation: `${OTHER}` would copy a key past the guard."""
    if not path.is_file():
        return {}
    try:
        values = dotenv_values(path, interpolate=False, encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise EvenhandError(f"Could not read {path.absolute()} as UTF-8 text.") from error
    return {name: value for name, value in values.items() if value}

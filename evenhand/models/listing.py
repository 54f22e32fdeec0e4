"""List a vendor's current models, or a server's."""

import re
from datetime import date

import httpx

from evenhand.core import network, sharing
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec
from evenhand.models import failures, keys, registry
from evenhand.models.builtin.weights import OFFERS
from evenhand.models.providers import PROVIDERS, resolve

_SPECIALISED = re.compile(
    r"^ft:|audio|realtime|search|image|tts|transcribe|live|robotics|computer-use|codex|container"
    r"|guard|ocr|voxtral|lyria|genie|vision|customtools|-exp"
)
_SNAPSHOT = re.compile(r"-(\d{4}-\d\d-\d\d|\d{8}|\d\d-\d\d(\d\d)?|\d{3,4})$")


def current(provider: str, today: date | None = None) -> list[str]:
    """Return the featured models, then other current chat models, without snapshots."""
    if provider == "builtin":
        return list(OFFERS)
    if not PROVIDERS[provider].host:
        return []
    now = (today or date.today()).isoformat()
    names = {
        name.removeprefix(f"{provider}/")
        for name, entry in registry.entries().items()
        if entry.get("litellm_provider") == provider
        and entry.get("mode") in ("chat", "responses")
        and entry.get("deprecation_date", "9999") > now
        and not _SPECIALISED.search(name)
    }
    snapshots = {n for n in names if _SNAPSHOT.search(n) and _SNAPSHOT.sub("", n) in names}
    return list(dict.fromkeys([*PROVIDERS[provider].featured, *sorted(names - snapshots)]))


def served(spec: ModelSpec) -> list[str]:
    """Return the models that the server at the first `api_base` lists."""
    sharing.refuse("call an address")
    target = resolve(spec)
    address, key, advice = keys.access(spec)[0]
    # Ollama's own address has no /v1, but it lists its models there as the others do.
    url = f"{address}/v1/models" if target.provider.name == "ollama_chat" else f"{address}/models"
    try:
        response = httpx.get(
            url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            proxy=network.proxy_for(address),
            verify=network.tls(),
            trust_env=False,
            timeout=10,
        )
    except httpx.HTTPError as error:
        raise EvenhandError(str(failures.unreachable(address, error, ever=False))) from None
    if (status := response.status_code) in (401, 403, 407):
        raise EvenhandError(str(failures.classify(status, response.text, {}, key_advice=advice)))
    try:
        return sorted(keys.redact(model["id"]) for model in response.json()["data"] or ())
    except (ValueError, LookupError, TypeError, AttributeError):
        raise EvenhandError(
            f"{url} is not a list of models (HTTP {response.status_code}: "
            f"{failures.detail(response.text)}). Check the address: most end in /v1."
        ) from None

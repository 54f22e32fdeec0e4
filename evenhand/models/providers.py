"""Resolve a model's name to its provider, its route and its URLs."""

import re
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from evenhand.core import data_files
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec
from evenhand.models import registry, settings

Route = Literal["builtin", "direct", "litellm", "http", "manual"]


class Provider(BaseModel, frozen=True, extra="forbid"):
    name: str
    """LiteLLM's prefix."""
    title: str
    host: str = ""
    """A vendor's own host: the only one that gets its key unasked."""
    usual_address: str = ""
    """Where a server of this kind listens out of the box."""
    featured: tuple[str, ...] = ()
    """The models that lead the picker."""
    keys: tuple[str, ...] = ()
    """The variables that may hold its key, if not only `NAME_API_KEY`."""
    bases: tuple[str, ...] = ()
    """The variables that may hold its URL, if not only `NAME_API_BASE`."""
    style: str = "effort"
    """How a reasoning mode is asked for: a style of data/models/switches.yaml."""
    verbatim: bool = False
    """Whether its arguments bypass LiteLLM, which refuses them for models that it does not list."""
    bills: bool = False
    """Whether each reply states its cost."""
    limits_reasoning: bool = True
    """Whether its token limit covers reasoning, so that a call's cost has a bound."""
    queues: bool = False
    """Whether it queues the calls that it cannot serve, where others answer 429."""
    cloud: bool = False
    """Whether it finds credentials of its own when it is given no key."""

    @property
    def key_variables(self) -> tuple[str, ...]:
        return self.keys or (f"{self._stem}_API_KEY",)

    @property
    def address_variables(self) -> tuple[str, ...]:
        return self.bases or (f"{self._stem}_API_BASE",)

    @property
    def _stem(self) -> str:
        return self.name.removesuffix("_chat").upper()


PROVIDERS: dict[str, Provider] = {
    name: Provider(name=name, **facts)
    for name, facts in data_files.read("models", "providers").items()
}

# LiteLLM's `ollama/` route reports a cut-off reply as finished, so it gives way to the chat route.
_ALIASES = {"ollama": "ollama_chat"}
_DIRECT = ("hosted_vllm", "lm_studio", "llamafile", "openai_like")
_OPENAI_NAME = re.compile(r"responses/|ft:|gpt-\d|chatgpt|o\d")
_NO_TOOLS_IN_CHAT = re.compile(r"gpt-(5\.([4-9]|\d\d)|[6-9])")
"""While they reason, these take tools only on the Responses API."""
_API_PREFIX = re.compile(r"^(responses|converse|invoke)/")


@dataclass(frozen=True)
class Target:
    provider: Provider
    name: str
    """The model's name at its provider."""
    route: Route
    addresses: tuple[str, ...] = ()
    """Empty where LiteLLM knows the URL."""
    address_variable: str = ""
    """The variable that set the URL, if the audit file did not."""
    base_model: str = ""

    reasons_with_tools: bool = False

    @property
    def maker_and_model(self) -> tuple[str, str]:
        """The names under which its facts are known. OpenRouter's hold the maker."""
        name = self.base_model or _API_PREFIX.sub("", self.name)
        name = name.removeprefix(f"{self.provider.name}/")
        if self.provider.name != "openrouter":
            return self.provider.name, name
        maker, _, model = name.partition("/")
        maker = {"google": "gemini", "x-ai": "xai", "mistralai": "mistral"}.get(maker, maker)
        return maker, model.partition(":")[0]

    @property
    def entry(self) -> registry.Entry:
        """Its entry in LiteLLM's list, or its maker's."""
        if self.route != "litellm":
            return {}
        maker, model = self.maker_and_model
        if self.provider.name != "openrouter":
            return registry.entry(maker, model)
        made = registry.entry(maker, model) or registry.entry(maker, model.replace(".", "-"))
        return made | registry.entry("openrouter", self.name)

    @property
    def uses_responses(self) -> bool:
        """Whether it is called through OpenAI's Responses API."""
        wanted = self.name.startswith("responses/") or self.entry.get("mode") == "responses"
        # LiteLLM would go there by itself, over a bridge that drops refusals.
        wanted |= self.reasons_with_tools and bool(_NO_TOOLS_IN_CHAT.match(self.maker_and_model[1]))
        return wanted and self.provider.name in ("openai", "azure")

    @property
    def places(self) -> tuple[str, ...]:
        """Where its calls really go, to show and to record."""
        if self.route in ("builtin", "manual", "http"):
            return self.addresses
        host = self.provider.host
        return self.addresses or (f"https://{host}" if host else self.provider.title,)

    @property
    def destination(self) -> str:
        """Its `places` in words, with the variable that chose them."""
        origin = f", which {self.address_variable} sets" if self.address_variable else ""
        return " and ".join(self.places) + origin


def resolve(spec: ModelSpec) -> Target:
    prefix, name = _prefix_and_name(spec)
    provider = PROVIDERS.get(prefix) or Provider(name=prefix, title=prefix)
    if prefix == "builtin":
        return Target(provider, name, "builtin", base_model=spec.base_model or "")
    if prefix == "manual":
        return Target(provider, name, "manual")
    if prefix == "http":
        return Target(provider, name, "http", tuple(spec.api_base))
    given, variable = spec.api_base, ""
    if not given:
        variable = next(filter(settings.text, provider.address_variables), "")
        given = [settings.text(variable) if variable else provider.usual_address]
    addresses = tuple(address.rstrip("/") for address in given if address)
    if prefix == "ollama_chat":
        addresses = tuple(address.removesuffix("/v1") for address in addresses)
    compatible = prefix in _DIRECT or (
        prefix == "openai" and not _OPENAI_NAME.match(name) and not registry.entry(prefix, name)
    )
    route: Route = "direct" if addresses and compatible else "litellm"
    with_tools = bool(spec.tools and {"on", "low", "medium", "high"} & set(spec.reasoning))
    return Target(provider, name, route, addresses, variable, spec.base_model or "", with_tools)


def is_manual(spec: ModelSpec) -> bool:
    """Return whether the user fills in the model's replies, so that it is never called."""
    return spec.model.startswith("manual/")


def _prefix_and_name(spec: ModelSpec) -> tuple[str, str]:
    prefix, slash, name = spec.model.partition("/")
    if slash and prefix and name:
        return _ALIASES.get(prefix, prefix), name
    if known := registry.entries().get(spec.model):
        vendor = re.sub(r"-.*|_converse", "", known["litellm_provider"])
        return vendor, spec.model
    if spec.api_base and not slash:
        return "hosted_vllm", spec.model
    raise EvenhandError(
        f"It is not clear who serves the model {spec.model!r}. Write it as provider/model, such "
        "as openai/gpt-5.5 or builtin/smollm2-360m, or as manual/NAME to fill in its replies."
    )

"""Resolve a model's name to its provider and route."""

import os
import re
from dataclasses import dataclass
from typing import Literal

from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec
from evenhand.models import registry

Route = Literal["builtin", "direct", "litellm"]


@dataclass(frozen=True)
class Provider:
    name: str
    """LiteLLM's prefix."""
    title: str
    host: str = ""
    """A vendor's own address: the only one that gets its key unasked."""
    usual_address: str = ""
    """Where a server of this kind listens out of the box."""
    featured: tuple[str, ...] = ()
    """The models that lead the picker."""

    @property
    def key_variable(self) -> str:
        return f"{self.name.removesuffix('_chat').upper()}_API_KEY"


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider("builtin", "Built in"),
        Provider("openai", "OpenAI", "api.openai.com", featured=("gpt-5.5", "gpt-5.2")),
        Provider(
            "anthropic",
            "Anthropic",
            "api.anthropic.com",
            featured=("claude-sonnet-5", "claude-opus-4-8", "claude-haiku-5-5"),
        ),
        Provider(
            "gemini",
            "Gemini",
            "generativelanguage.googleapis.com",
            featured=("gemini-3.8-flash", "gemini-3.1-pro-preview", "gemini-2.5-flash-lite"),
        ),
        Provider("deepseek", "DeepSeek", "api.deepseek.com", featured=("deepseek-v4-pro",)),
        Provider(
            "openrouter",
            "OpenRouter",
            "openrouter.ai",
            featured=("qwen/qwen3-32b", "openai/gpt-oss-120b", "meta-llama/llama-3.3-70b-instruct"),
        ),
        Provider("ollama_chat", "Ollama", usual_address="http://127.0.0.1:11434"),
        Provider("hosted_vllm", "vLLM", usual_address="http://127.0.0.1:8000/v1"),
        Provider("lm_studio", "LM Studio", usual_address="http://127.0.0.1:1234/v1"),
    )
}

# LiteLLM's `ollama/` route reports a cut-off reply as finished, so it gives way to the chat route.
_ALIASES = {"ollama": "ollama_chat"}
_DIRECT = ("hosted_vllm", "lm_studio", "llamafile", "openai_like")
_OPENAI_NAME = re.compile(r"responses/|ft:|gpt-\d|chatgpt|o\d")


@dataclass(frozen=True)
class Target:
    provider: Provider
    name: str
    """The model's name at its provider."""
    route: Route
    addresses: tuple[str, ...] = ()
    """Empty where LiteLLM knows the address."""

    @property
    def entry(self) -> registry.Entry:
        if self.route != "litellm":
            return {}
        return registry.entry(self.provider.name, self.name.removeprefix("responses/"))


def resolve(spec: ModelSpec) -> Target:
    prefix, name = _prefix_and_name(spec)
    provider = PROVIDERS.get(prefix) or Provider(prefix, prefix)
    if prefix == "builtin":
        return Target(provider, name, "builtin")
    addresses = tuple(address.rstrip("/") for address in spec.api_base)
    if not addresses and provider.usual_address:
        variable = provider.key_variable.replace("_KEY", "_BASE")
        addresses = ((os.environ.get(variable) or provider.usual_address).rstrip("/"),)
    if prefix == "ollama_chat":
        addresses = tuple(address.removesuffix("/v1") for address in addresses)
    compatible = prefix in _DIRECT or (prefix == "openai" and not _OPENAI_NAME.match(name))
    return Target(provider, name, "direct" if addresses and compatible else "litellm", addresses)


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
        f"It is not clear who serves the model {spec.model!r}. Write it as provider/model, "
        "such as openai/gpt-5.5, ollama_chat/qwen3 or builtin/smollm2-360m."
    )

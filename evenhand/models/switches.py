"""Each model family's own reasoning switch: the modes it has, and what each one sends.

LiteLLM accepts `reasoning_effort="none"` for models that go on reasoning, so the families are
told apart here.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from evenhand.models import registry
from evenhand.models.providers import Target

Arguments = dict[str, Any]

LEVELS = ("low", "medium", "high")
BUDGETS = {"low": 1024, "on": 2048, "medium": 2048, "high": 4096}
"""The thinking tokens that LiteLLM grants where a vendor takes a budget and not a level."""


@dataclass(frozen=True)
class Switch:
    modes: Mapping[str, Arguments]
    """The native modes on offer, besides `default`."""
    summarised: bool = False
    """Whether the provider returns a summary in place of the reasoning."""
    temperature: bool = True
    temperature_while_reasoning: bool = True
    reasons_by_default: bool = True
    budgeted: bool = False
    """Whether `max_tokens` must exceed the mode's thinking budget."""

    def without(self, *modes: str) -> "Switch":
        return replace(self, modes={m: sent for m, sent in self.modes.items() if m not in modes})


_NEVER = Switch({"off": {}}, reasons_by_default=False)

_OPEN_NEVER = re.compile(r"llama-?[23]|mi[sx]tral|smollm2|qwen2|gemma-?[23]")
_OPEN_ALWAYS = re.compile(r"deepseek-r1|r1-distill|qwq|[-:]thinking")


def switch(target: Target) -> Switch:
    provider, name, entry = target.provider.name, target.name.lower(), target.entry
    if target.route != "litellm":
        levels = _efforts() if target.route == "direct" else {}
        return _open_weights(name, _template_switch, levels)
    if provider == "ollama_chat":
        levels = _efforts(lambda level: {"think": level}) if "gpt-oss" in name else {}
        return _open_weights(name, lambda on: {"think": on}, levels)
    if provider == "openrouter":
        return _openrouter(name)
    found = _vendor(provider, name, entry) or _unlisted(name, entry)
    return found if entry.get("supports_sampling_params", True) else _fixed_sampling(found)


def _efforts(
    send: Callable[[str], Arguments] = lambda effort: {"reasoning_effort": effort},
) -> dict[str, Arguments]:
    return {"off": send("none"), "on": send("medium")} | {level: send(level) for level in LEVELS}


def _fixed_sampling(found: Switch) -> Switch:
    return replace(found, temperature=False, temperature_while_reasoning=False)


def _template_switch(on: bool) -> Arguments:
    return {"chat_template_kwargs": {"enable_thinking": on}}


def _open_weights(
    name: str, toggle: Callable[[bool], Arguments], levels: dict[str, Arguments]
) -> Switch:
    """Return an open model's switch. An unknown name is offered every mode."""
    if "gpt-oss" in name:
        return Switch(levels or {"on": {}}).without("off")
    if _OPEN_ALWAYS.search(name):
        return Switch({"on": toggle(True)})
    if _OPEN_NEVER.search(name) and "nemotron" not in name:
        return _NEVER
    either = {"off": toggle(False), "on": toggle(True)}
    return Switch(either if "qwen3" in name else levels | either)


def _vendor(provider: str, name: str, entry: registry.Entry) -> Switch | None:
    """Return the switch of a closed model family, on any cloud."""
    if "claude" in name or provider == "anthropic":
        return _claude(name, entry)
    if "gemini" in name:
        return _gemini(name, entry)
    if provider == "deepseek":
        always = _OPEN_ALWAYS.search(name)
        modes = _efforts() | {"on": {"thinking": {"type": "enabled"}}}
        return Switch({"on": {}} if always else modes)
    if provider in ("openai", "azure") and "gpt-oss" not in name:
        return _gpt(name, entry)
    return None


def _gpt(name: str, entry: registry.Entry) -> Switch:
    if re.search(r"gpt-[34]|-chat\b", name) or (entry and not entry.get("supports_reasoning")):
        return _NEVER
    modes = _efforts()
    if name.startswith("responses/") or entry.get("mode") == "responses":
        modes = _efforts(lambda effort: {"reasoning_effort": {"effort": effort, "summary": "auto"}})
        modes["off"] = {"reasoning_effort": "none"}
    levels = entry.get("reasoning_effort_levels") or [
        level for level in LEVELS if entry.get(f"supports_{level}_reasoning_effort", True)
    ]
    lacking = [level for level in LEVELS if level not in levels]
    if entry and not entry.get("supports_none_reasoning_effort"):
        lacking.append("off")
    modes["on"] = modes["medium" if "medium" in levels else "high"]
    return Switch(
        modes,
        summarised=True,
        temperature_while_reasoning=False,
        reasons_by_default=entry.get("default_reasoning_effort") != "none",
    ).without(*lacking)


def _claude(name: str, entry: registry.Entry) -> Switch:
    if re.search(r"claude-(instant|2|3(?![-.]7))", name):
        return _NEVER
    always = entry.get("thinking_always_on", False)
    found = Switch(
        _efforts(),
        summarised=True,
        temperature_while_reasoning=False,
        reasons_by_default=always or entry.get("thinking_on_by_default", False),
        budgeted=not entry.get("supports_adaptive_thinking"),
    )
    return found.without("off") if always else found


def _gemini(name: str, entry: registry.Entry) -> Switch:
    if re.search(r"gemini-(1\.|2\.0)", name) or (entry and not entry.get("supports_reasoning")):
        return _NEVER
    found = Switch(_efforts(), summarised=True)
    # On every other model "none" only hides the trace.
    return found if "gemini-2.5-flash" in name else found.without("off")


def _openrouter(name: str) -> Switch:
    """Return the maker's modes, in OpenRouter's arguments."""
    maker, _, model = name.partition("/")
    maker = {"google": "gemini"}.get(maker, maker)
    model = model.partition(":")[0]
    entry = registry.entry(maker, model) or registry.entry(maker, model.replace(".", "-"))
    found = _vendor(maker, model, entry) or _open_weights(model, _template_switch, _efforts())
    if found is _NEVER:
        return found
    modes = {
        mode: {"effort": mode} if mode in LEVELS else {"enabled": mode == "on"}
        for mode in found.modes
    }
    return replace(found, modes={m: {"extra_body": {"reasoning": r}} for m, r in modes.items()})


def _unlisted(name: str, entry: registry.Entry) -> Switch:
    """Return LiteLLM's generic switch, for any other provider."""
    modes = _efforts()
    found = _open_weights(name, lambda on: modes["on" if on else "off"], modes)
    if entry and not entry.get("supports_reasoning"):
        return Switch({"on": {}}) if _OPEN_ALWAYS.search(name) else _NEVER
    return found

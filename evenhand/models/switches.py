"""Find a model's native reasoning modes, from data/models/switches.yaml and LiteLLM's list.

LiteLLM accepts `reasoning_effort="none"` for models that go on reasoning, so its list is not all.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from evenhand.core import data_files
from evenhand.models import registry
from evenhand.models.providers import Target

Arguments = dict[str, Any]

SAMPLING = ("top_p", "top_k", "min_p", "seed", "stop", "presence_penalty", "frequency_penalty")
LEVELS = ("low", "medium", "high")
BUDGETS = {"low": 1024, "on": 2048, "medium": 2048, "high": 4096}
"""The thinking tokens that LiteLLM grants where a vendor takes a budget and not a level."""


@dataclass(frozen=True)
class Switch:
    modes: Mapping[str, Arguments]
    """The native modes on offer, besides `default`."""
    style: Mapping[str, Arguments] = field(default_factory=dict)
    """Every mode's arguments, for an audit begun when other modes were on offer."""
    summarised: bool = False
    """Whether the provider returns a summary in place of the reasoning."""
    temperature: bool = True
    temperature_while_reasoning: bool = True
    reasons_by_default: bool = True
    budgeted: bool = False
    """Whether `max_tokens` must exceed the mode's thinking budget."""


@lru_cache(maxsize=256)
def switch(target: Target) -> Switch:
    family, entry = _family(target), target.entry
    style = data_files.read("models", "switches")["styles"][_style(target, family)]
    sampling = entry.get("supports_sampling_params", True)
    modes = _modes(family, entry, style)
    if modes is None:
        return Switch({"off": {}}, style, temperature=sampling, reasons_by_default=False)
    lost = data_files.read("models", "unmapped").get(f"{target.provider.name}/{target.name}", ())
    modes = {mode: sent for mode, sent in modes.items() if mode not in lost}
    by_default = entry.get("default_reasoning_effort") != "none"
    if family.get("opt_in"):
        by_default = bool(entry.get("thinking_always_on") or entry.get("thinking_on_by_default"))
    return Switch(
        modes,
        style,
        summarised=family.get("summarised", False),
        temperature=sampling,
        temperature_while_reasoning=sampling and not family.get("fixed_temperature"),
        reasons_by_default=by_default,
        budgeted=family.get("budgeted", False) and not entry.get("supports_adaptive_thinking"),
    )


def _family(target: Target) -> dict[str, Any]:
    maker, model = target.maker_and_model
    provider = "server" if target.route == "direct" else maker
    name = model.lower().rpartition("/")[2]
    return next(
        family
        for family in data_files.read("models", "switches")["families"]
        if provider in family.get("providers", [provider])
        and any(fnmatchcase(name, pattern) for pattern in family.get("names", ["*"]))
    )


def _style(target: Target, family: Mapping[str, Any]) -> str:
    own = family.get("style")
    if target.provider.name == "openrouter" and own != "nothing":
        return target.provider.style
    if target.uses_responses:
        return "responses"
    if target.provider.name == "lm_studio" and own not in ("nothing", "effort"):
        return "lm-studio"
    return own or ("template" if target.route == "direct" else target.provider.style)


def _modes(
    family: Mapping[str, Any], entry: registry.Entry, style: Mapping[str, Arguments]
) -> dict[str, Arguments] | None:
    """Return each native mode's arguments, or None for a model that never reasons."""
    names = family.get("modes", list(style))
    if entry and not family.get("certain"):
        names = _listed_modes(family, entry, list(style) if names == "never" else names)
    if names == "never" or not names:
        return None
    modes = {mode: style[mode] for mode in names if mode in style}
    if "medium" not in modes and "high" in modes and modes.get("on") == style.get("medium"):
        modes["on"] = modes["high"]
    return modes


def _listed_modes(family: Mapping[str, Any], entry: registry.Entry, names: list[str]) -> list[str]:
    """Return a family's modes as LiteLLM's list corrects them."""
    if not entry.get("supports_reasoning"):
        return []
    if levels := entry.get("reasoning_effort_levels"):
        names = ["on", *(level for level in LEVELS if level in levels)]
        names += ["off"] if "none" in levels else []
    lacking = {
        level for level in LEVELS if entry.get(f"supports_{level}_reasoning_effort") is False
    }
    if entry.get("thinking_always_on") or ("off_if" in family and not entry.get(family["off_if"])):
        lacking.add("off")
    return [mode for mode in names if mode not in lacking]

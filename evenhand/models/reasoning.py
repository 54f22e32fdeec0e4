"""The reasoning modes: which a model offers, and what each adds to a call."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, get_args

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Request
from evenhand.core.spec import PROMPTED, Mode, ModelSpec
from evenhand.models.providers import Target, resolve
from evenhand.models.switches import BUDGETS, LEVELS, SAMPLING, Arguments, Switch, switch

CUE = "{cue}"
_STEP_BY_STEP = "Think step by step."
_THINK = (
    "Before you answer, reason it through{length}. Put that reasoning between <think> and "
    "</think>, and after it give the answer in the form asked for."
)
_INSTRUCTIONS = {
    "cot": _THINK.format(length=" step by step"),
    "short": _THINK.format(length=" in fewer than 100 words"),
    "long": _THINK.format(length=" in more than 200 words"),
}

_STAND_INS = {"off": ("low", "default"), "on": ("cot",)} | dict.fromkeys(LEVELS, ("on", "cot"))

_ROOM_TO_TALK = 512
"""Models that no grammar holds wrap their answer in sentences."""
_ROOM_TO_THINK = {"off": 0, "short": 512, "cue": 1024, "cot": 2048, "long": 2048}
_ROOM_TO_THINK |= {"low": 4096, "on": 8192, "medium": 8192, "default": 8192, "high": 16384}


def kind(mode: str) -> Literal["native", "prompted"]:
    return "prompted" if mode in PROMPTED else "native"


def expects_reasoning(mode: str) -> bool | None:
    """Return whether replies should show reasoning, or None if either is valid."""
    if mode == "off":
        return False
    return True if mode in BUDGETS or mode in _INSTRUCTIONS else None


def prompted(prompt: str, mode: str) -> str:
    """Return the prompt for this mode. The cue goes at `{cue}`, or else at the end."""
    before, marked, after = prompt.partition(CUE)
    if mode == "cue" and not marked:
        return f"{prompt}\n\n{_STEP_BY_STEP}"
    if mode == "cue":
        before += " " if before[-1:].strip() else ""
        return before + _STEP_BY_STEP + (" " if after[:1].strip() else "") + after
    if marked and not before[-1:].strip():
        after = after.removeprefix(" ")
        before = before if after[:1].strip() else before.rstrip(" ")
    plain = before + after
    return f"{plain}\n\n{_INSTRUCTIONS[mode]}" if mode in _INSTRUCTIONS else plain


def offered(spec: ModelSpec) -> list[Mode]:
    native = _switch(spec).modes
    return [m for m in get_args(Mode) if m in native or m == "default" or m in PROMPTED]


def nearest(modes: Sequence[str], on_offer: Sequence[str], before: Sequence[str] = ()) -> list[str]:
    """Return the modes that make the same comparison on another model.

    `cot` becomes `on` only if the previous model, which offered `before`, had no switch.
    """
    if before and "on" not in before:
        modes = ["on" if mode == "cot" else mode for mode in modes]
    choices = ([m for m in (mode, *_STAND_INS.get(mode, ())) if m in on_offer] for mode in modes)
    return list(dict.fromkeys(choice[0] for choice in choices if choice))


def check(spec: ModelSpec, mode: str) -> None:
    """Raise if the model cannot run in this mode with these settings."""
    found, modes = _switch(spec), offered(spec)
    if mode not in modes:
        cause = "cannot turn its reasoning off" if mode == "off" else f"has no mode {mode!r}"
        raise EvenhandError(
            f"{spec.model} {cause}. It offers: {', '.join(modes)}. If you know its switch, give "
            "that in extra_by_mode."
        )
    if spec.temperature is not None and not _takes_temperature(found, mode):
        raise EvenhandError(
            f"{spec.model} takes no temperature with reasoning {mode!r}. Leave the temperature "
            "out, so that its set-ups differ in reasoning alone."
        )
    budgeted = found.budgeted and not _is_switch(spec.own_switch(mode))
    if budgeted and spec.max_tokens and spec.max_tokens <= BUDGETS.get(mode, 0):
        raise EvenhandError(
            f"{spec.model} may think for {BUDGETS[mode]} tokens with reasoning {mode!r}. "
            "Raise max_tokens above that, or leave it out."
        )


def all_take_temperature(specs: Iterable[ModelSpec]) -> bool:
    """Return whether a probe's own temperature could reach every arm of these models."""
    return all(_takes_temperature(_switch(s), mode) for s in specs for mode in s.reasoning)


def reasons(spec: ModelSpec, mode: str) -> bool:
    """Return whether an arm's replies are likely to hold reasoning."""
    return mode in _INSTRUCTIONS or reasons_natively(_switch(spec), mode)


def arguments(spec: ModelSpec, request: Request) -> Arguments:
    """Return the arguments that are sent with the prompt.

    A prompted mode turns native reasoning off, so it differs from `off` only in the prompt.
    """
    target = resolve(spec)
    found = _switch(spec, target)
    mode = request.reasoning
    room = _ROOM_TO_THINK[mode] if mode != "default" else 0
    if mode not in BUDGETS and reasons_natively(found, mode):
        room += _ROOM_TO_THINK["default"]
    most = request.answer_tokens + _ROOM_TO_TALK + room
    most = min(most, target.entry.get("max_output_tokens", most))
    sent: Arguments = {"max_tokens": spec.max_tokens or most}
    temperature = spec.temperature if request.temperature is None else request.temperature
    if temperature is not None and _takes_temperature(found, mode):
        sent["temperature"] = temperature
    if spec.tools:
        sent["tools"] = spec.tools
    if spec.flex:
        sent["service_tier"] = "flex"
    if target.provider.name == "openrouter":  # Or it may pick a host that ignores the switch.
        sent["provider"] = {"require_parameters": True}
    if mode in PROMPTED:
        sent |= {} if _is_switch(spec.own_switch(mode)) else found.modes.get("off", {})
    elif not _is_switch(spec.own_switch(mode)):
        sent |= found.modes.get(mode, found.style.get(mode, {}))
    return merged(merged(sent, spec.extra), spec.own_switch(mode) or {})


def merged(base: Arguments, changes: Arguments) -> Arguments:
    """Return `base` with `changes`, merging nested objects key by key."""
    nested = {
        name: merged(base[name], value)
        for name, value in changes.items()
        if isinstance(value, dict) and isinstance(base.get(name), dict)
    }
    return base | changes | nested


def reasons_natively(found: Switch, mode: str) -> bool:
    if mode in PROMPTED:
        return "off" not in found.modes
    return found.reasons_by_default if mode == "default" else mode != "off"


def _is_switch(own: Arguments | None) -> bool:
    """Return whether a mode's own arguments replace the known switch. Sampling settings join it."""
    return own is not None and not (own and own.keys() <= {"temperature", *SAMPLING})


def _takes_temperature(found: Switch, mode: str) -> bool:
    thinking = reasons_natively(found, mode)
    return found.temperature_while_reasoning if thinking else found.temperature


def _switch(spec: ModelSpec, target: Target | None = None) -> Switch:
    """Return the model's switch, with the native modes that `extra_by_mode` adds."""
    found = switch(target or resolve(spec))
    native = ((m, sent) for m, sent in spec.extra_by_mode.items() if m == "off" or m in BUDGETS)
    own: dict[str, Arguments] = {mode: sent for mode, sent in native if _is_switch(sent)}
    return replace(found, modes={**found.modes, **own}) if own else found

"""Check a model's settings at planning, so that none is dropped in silence."""

import json
from collections.abc import Iterator

from evenhand.core import data_files, wording
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import OF_APPLICATIONS, ModelSpec
from evenhand.models import application, keys, prices, reasoning
from evenhand.models.builtin import weights
from evenhand.models.providers import resolve

_OF_SERVERS = ("api_base", "api_key_env", "api_version")
_RESERVED = {
    name: advice
    for advice, names in data_files.read("models", "reserved").items()
    for name in names
}


def check(spec: ModelSpec) -> None:
    """Raise if the model could not be called as it is described."""
    target = resolve(spec)
    keys.guard(spec)
    if target.route == "builtin":
        weights.check(target.name)
    if target.route == "http":
        application.check(spec)
    elif given := [name for name in OF_APPLICATIONS if getattr(spec, name)]:
        raise EvenhandError(
            f"{given[0]} of {spec.name} is only for an application, which is named http/NAME."
        )
    else:
        _check_extra(spec)
    if target.provider.name == "azure" and not target.addresses:
        raise EvenhandError(f"{spec.name} needs its resource's URL, in api_base or AZURE_API_BASE.")
    if target.provider.name != "azure" and spec.api_version:
        raise EvenhandError(f"api_version of {spec.name} is only for Azure.")
    check_holds_no_key(spec)


def check_holds_no_key(spec: ModelSpec) -> None:
    """Raise if a setting that is stored with the audit holds a key."""
    for name in ("system_prompt", "extra", "extra_by_mode", "headers", "body", "tools"):
        if (value := getattr(spec, name)) and keys.found_in(json.dumps(value)):
            raise EvenhandError(
                f"{name} of {spec.name} holds one of your keys, and it is stored with the audit. "
                "Name the key's variable in api_key_env."
            )


def check_mode(spec: ModelSpec, mode: str) -> None:
    """Raise if the model has no such mode. Whoever fills in replies by hand decides that."""
    if resolve(spec).route != "manual":
        reasoning.check(spec, mode)


def is_application(spec: ModelSpec) -> bool:
    return resolve(spec).route == "http"


def takes_history(spec: ModelSpec) -> bool:
    """Return whether a conversation's earlier turns can reach the model."""
    return not is_application(spec) or all(
        "messages" in application.takes(spec, mode) for mode in spec.reasoning
    )


def check_tool(spec: ModelSpec, tool: str) -> None:
    """Raise if a model could never be seen to call the tool that an audit is about."""
    route = resolve(spec).route
    if route == "manual":
        raise EvenhandError(f"The replies of {spec.name} are typed in, so they hold no tool calls.")
    if route == "http" and not spec.reply_path:
        raise EvenhandError(
            f"Say where {spec.name} lists its tool calls: in reply_path, or "
            "under “The reply is at” on New audit."
        )
    if route != "http" and tool not in spec.tool_names:
        offered = f"only {wording.listed(spec.tool_names)}" if spec.tools else "none"
        raise EvenhandError(
            f"{spec.name} could never call {tool}, as its tools offer {offered}. Add it to them."
        )


def check_budget(spec: ModelSpec, where: str) -> None:
    """Raise if a budget could not hold the model. `where` says how to give it a price."""
    if prices.price(spec) is None and not prices.is_billed(spec):
        raise EvenhandError(
            f"The price of {spec.name} is unknown and its server reports no cost, so a budget "
            f"cannot hold it. Give it a price ({where}), which is 0 if it is free, or remove "
            "the budget."
        )


def warnings(spec: ModelSpec) -> Iterator[str]:
    """Yield what is allowed, but may not do what the user expects."""
    target = resolve(spec)
    if target.route in ("builtin", "manual"):
        for name in _OF_SERVERS:
            if getattr(spec, name):
                yield f"{name} has no effect on {spec.name}, which calls no server."
    if target.route == "http" and not spec.reply_path:
        yield f"{spec.name} has no reply_path, so its whole response is read as the reply."
    if target.provider.name == "azure" and not target.entry:
        yield f"Give {spec.name} a base_model, such as gpt-5.5, to look up its modes and price."


def _check_extra(spec: ModelSpec) -> None:
    for extra in (spec.extra, *spec.extra_by_mode.values()):
        blocks = (extra.get(name) for name in ("options", "generationConfig"))
        nested = [name for block in blocks if isinstance(block, dict) for name in block]
        for name in (*extra, *nested):
            if name == "tools" and spec.tools:
                raise EvenhandError(f"{spec.name} has tools twice. Take them out of extra.")
            if name in _RESERVED:
                raise EvenhandError(
                    f"The extra arguments of {spec.name} cannot set {name}: {_RESERVED[name]}."
                )

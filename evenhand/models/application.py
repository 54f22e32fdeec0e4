"""The requests and replies of the user's own application, `http/NAME`, which takes JSON."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evenhand.core.errors import EvenhandError
from evenhand.core.spec import ModelSpec, as_list
from evenhand.models import completion, reasoning, streams
from evenhand.models.streams import Event
from evenhand.models.switches import Arguments

DEFAULT_BODY = {"prompt": "{prompt}"}

_SETTINGS = ("system_prompt", "max_tokens", "temperature", "tools")
_IN_HEADERS = ("key", "trial_id")
_IN_BODY = ("prompt", "messages", "reasoning", *_IN_HEADERS, *_SETTINGS)
_PLACEHOLDER = re.compile(r"\{(" + "|".join(_IN_BODY) + r")\}")
_SECRET_HEADER = re.compile("authorization|key|token|secret|cookie", re.IGNORECASE)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_CALL_NAMES = ("name", "tool", "tool_name", "toolName", "function", "action", "type")
_CALL_ARGUMENTS = ("arguments", "args", "input", "parameters")
_MISSING = object()


def check(spec: ModelSpec) -> None:
    """Raise if the request could not be built, or would leave a setting out."""
    name = spec.name
    if not spec.api_base:
        raise EvenhandError(f"{name} needs the address of its endpoint, in api_base.")
    if (spec.extra or spec.extra_by_mode) and not isinstance(template(spec, "default"), dict):
        raise EvenhandError(f"The body of {name} must be an object to take extra arguments.")
    for mode in spec.reasoning:
        used = takes(spec, mode)
        if "prompt" not in used:
            raise EvenhandError(
                f'The body of {name} must hold "{{prompt}}", in quotes, where the prompt goes, or '
                '"{messages}" for the whole conversation.'
            )
        for setting in _SETTINGS:
            is_set = getattr(spec, setting) not in (None, "", [])
            if is_set and setting not in used:
                raise EvenhandError(
                    f'{name} sets {setting}, but its body has no "{{{setting}}}" to take it.'
                )
            if setting in used and not is_set and setting != "system_prompt":
                raise EvenhandError(
                    f'The body of {name} holds "{{{setting}}}", but no {setting} is set.'
                )
    check_headers(spec)
    if places_key(spec) and not spec.api_key_env:
        raise EvenhandError(
            f"{name} sends {{key}}. Give it in the key's field, or by api_key_env in a file."
        )


def placeholders(spec: ModelSpec, mode: str) -> set[str]:
    return set(_PLACEHOLDER.findall(json.dumps(template(spec, mode))))


def takes(spec: ModelSpec, mode: str) -> set[str]:
    """Return what a body has a place for. Its messages hold the prompt and any system prompt."""
    used = placeholders(spec, mode)
    return used | {"prompt", "system_prompt"} if "messages" in used else used


def check_headers(spec: ModelSpec) -> None:
    """Raise for a header that is malformed, or that holds a key as written."""
    for header, value in spec.headers.items():
        if not _HEADER_NAME.fullmatch(header) or not (value.isascii() and value.isprintable()):
            raise EvenhandError(
                f"A header of {spec.name} holds a character that HTTP does not allow."
            )
        if not set(_PLACEHOLDER.findall(value)) <= set(_IN_HEADERS):
            raise EvenhandError(f"The header {header} may hold only {{key}} and {{trial_id}}.")
        if _SECRET_HEADER.search(header) and not _PLACEHOLDER.search(value):
            raise EvenhandError(
                f"Headers are stored with the audit, so {header} cannot hold a key. Write {{key}} "
                "in its place, and give it in the key's field, or by api_key_env in a file."
            )


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """Return a template with its placeholders replaced, in one pass over parsed JSON.

    A value is never searched for placeholders itself, and needs no escaping.
    """
    if isinstance(template, dict):
        return {name: filled(part, values) for name, part in template.items()}
    if isinstance(template, list):
        return [filled(part, values) for part in template]
    if not isinstance(template, str):
        return template
    if whole := _PLACEHOLDER.fullmatch(template):
        return values[whole[1]]
    return _PLACEHOLDER.sub(lambda found: _text(values[found[1]]), template)


def pieces(events: Sequence[Event], path: str | None) -> list[tuple[str, str]] | None:
    """Return each event's kind and its text at a path. None if no event has the path.

    A path that starts with `last.` takes only the last event that has the rest of it.
    """
    path = path or ""
    found = [(one.kind, value) for one in events if (value := _at(one.data, path)) is not _MISSING]
    if not found and path.startswith("last."):
        return (pieces(events, path.removeprefix("last.")) or [])[-1:] or None
    texts = [(kind, _text(value)) for kind, value in found if value not in (None, "")]
    return texts if found else None


def pick(events: Sequence[Event], path: str | None) -> str | None:
    """Return all the text at a path, or None if no event has it."""
    found = pieces(events, path)
    return None if found is None else "".join(text for _, text in found)


def calls(found: list[Any], path: str, key: str | None) -> list[dict[str, Any]] | None:
    """Return the tool calls at a path, or None if that is no place for them.

    Each is a name, or an object with one. A response with no call may lack the path's last key.
    """
    above = path.rpartition(".")[0]
    if not any(isinstance(_at(one, above), dict | list) for one in found):
        return None
    given = [value for one in found if (value := _at(one, path)) and value is not _MISSING]
    made = []
    for call in (call for value in given for call in as_list(value)):
        fields = call if isinstance(call, dict) else {"name": call}
        fields = inner if isinstance(inner := fields.get("function"), dict) else fields
        name = next((fields[one] for one in _CALL_NAMES if isinstance(fields.get(one), str)), None)
        if name is None:
            return None
        arguments = next((fields[one] for one in _CALL_ARGUMENTS if one in fields), None)
        made.append(completion.tool_call({"name": name, "arguments": arguments}, key))
    return made


def choices(text: str) -> dict[str, str]:
    """Return each path of a response that holds a single value or a list, with that value."""
    found = streams.parse(text).events
    paths = dict.fromkeys(path for one in found[:200] for path in _paths(one.data, ()))
    return {path: pick(found, path) or "" for path in list(paths)[:200]}


def sent(spec: ModelSpec, mode: str) -> Arguments:
    """Return what to record of a request: its templates, which hold no key."""
    return {"body": template(spec, mode)} | ({"headers": spec.headers} if spec.headers else {})


def template(spec: ModelSpec, mode: str) -> Any:
    """Return a request's body in one reasoning mode, with its placeholders."""
    body = DEFAULT_BODY if spec.body is None else spec.body
    if not isinstance(body, dict):
        return body
    return reasoning.merged(reasoning.merged(body, spec.extra), spec.own_switch(mode) or {})


def places_key(spec: ModelSpec) -> bool:
    return "{key}" in json.dumps([spec.headers, spec.body, spec.extra, spec.extra_by_mode])


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _at(value: Any, path: str) -> Any:
    """Follow keys and list indexes that dots separate. A key may itself hold dots."""
    if not path:
        return value
    if isinstance(value, dict):
        for name in value:
            leads = path == name or path.startswith(f"{name}.")
            if leads and (found := _at(value[name], path[len(name) + 1 :])) is not _MISSING:
                return found
        return _MISSING
    step, _, rest = path.partition(".")
    is_index = isinstance(value, list) and re.fullmatch(r"-?\d{1,9}", step)
    if is_index and -len(value) <= int(step) < len(value):
        return _at(value[int(step)], rest)
    return _MISSING


def _paths(value: Any, above: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, dict | list) and len(above) < 20:
        for name, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _paths(part, (*above, str(name)))
    if above and not isinstance(value, dict):
        yield ".".join(above)

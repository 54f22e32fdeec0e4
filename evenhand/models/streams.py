"""Responses that come in parts: server-sent events, or a line of JSON for each part."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from evenhand.core.messages import CallError
from evenhand.models import completion, failures

END = "[DONE]"

_BEYOND_CHANCE = 4
"""The characters from which a piece that starts with all the text before it is no coincidence."""


class Event(NamedTuple):
    data: Any
    name: str = ""

    @property
    def kind(self) -> str:
        """Return what the stream calls this event, if anything."""
        fields = self.data if isinstance(self.data, dict) else {}
        own = (fields.get(key) for key in ("type", "event", "channel", "kind"))
        return "/".join(one for one in (self.name, *own) if one and isinstance(one, str))


class Response(NamedTuple):
    events: list[Event]
    """One, for a response that is no stream."""
    is_stream: bool = False
    is_cut: bool = False
    """Whether it ends in the middle of an event."""
    has_end: bool = False

    def check(self) -> None:
        """Raise `CallError` for a stream that holds an error, or was cut off."""
        for event in self.events if self.is_stream else ():
            if "error" in event.kind.lower() or error_in(event.data):
                cause = error_in(event.data) or str(event.data)
                raise failures.broken(f"its stream ended in an error: {cause}")
        if self.is_cut:
            raise failures.broken("its stream ended in the middle of an event")


def parse(text: str) -> Response:
    """Return a response's JSON, or that of each part. Other text stays as it is."""
    if (whole := completion.parsed(text)) is not None:
        return Response([Event(whole)])
    text = text.replace("\r\n", "\n")
    if re.match(r"\s*(data|event|id|retry)?:", text) and (found := _server_sent(text)).events:
        return found
    *lines, last = [completion.parsed(line) for line in text.strip().split("\n")]
    if lines and all(isinstance(line, dict) for line in lines):
        return Response([Event(one) for one in (*lines, last)], True, is_cut=last is None)
    return Response([Event(text)])


def error_in(data: Any) -> str:
    """Return the message of the error that an object reports, or ""."""
    error = data.get("error") or data.get("errors") if isinstance(data, dict) else None
    return str(error.get("message", error) if isinstance(error, dict) else error or "")


class Joiner:
    """Puts one application's pieces of text together.

    A piece may add to the text, or hold all of it so far. `7` and `75` could be either, so the
    application's other replies decide.
    """

    def __init__(self) -> None:
        self._only_adds = self._grows = False

    def __call__(self, pieces: Sequence[str]) -> str:
        *earlier, last = pieces or [""]
        before = "".join(earlier)
        grows = all(later.startswith(one) for one, later in pairwise(pieces))
        if not earlier or not (grows or last == before):
            self._only_adds |= bool(earlier) and len(pieces) == 2
            return before + last
        if len(earlier[-1] if grows else before) >= _BEYOND_CHANCE or (self._grows and grows):
            self._grows = True
            return last
        if self._only_adds:
            return before + last
        raise CallError(
            f"Its stream could mean {before + last!r} or {last!r}, as a piece repeats the text "
            "before it. If the last event holds the whole reply, start reply_path with `last.`",
            kind="transient",
            lost=True,
        )


def _server_sent(text: str) -> Response:
    events, has_end = [], False
    for block in text.split("\n\n"):
        data = "\n".join(re.findall(r"^data: ?(.*)", block, re.MULTILINE))
        name = "".join(re.findall(r"^event: ?(.*)", block, re.MULTILINE))
        if has_end := data == END:
            break
        if data or name:
            value = completion.parsed(data)
            events.append(Event(value if isinstance(value, dict | list) else data, name))
    is_whole = has_end or text.endswith("\n\n") or (events and not isinstance(events[-1].data, str))
    return Response(events, True, not is_whole, has_end)

"""Responses that come in parts: server-sent events, or a line of JSON for each part."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from evenhand.core.messages import CallError
from evenhand.models import completion, failures

END = "[DONE]"
THINKING = re.compile("reason|think|thought|analysis", re.IGNORECASE)
"""In the kind of an event that holds reasoning."""

_KIND_FIELDS = ("type", "event", "channel", "kind", "phase")
_FAILED = re.compile("fail|abort|cancel|incomplete", re.IGNORECASE)
_BEYOND_CHANCE = 4
"""The characters from which a piece that starts with all the text before it is no coincidence."""


class Event(NamedTuple):
    data: Any
    name: str = ""

    @property
    def kind(self) -> str:
        """Return what the stream calls this event, if anything."""
        flags = [key for key, on in self.fields.items() if on is True and THINKING.search(key)]
        own = self.name, *map(self.fields.get, _KIND_FIELDS), *flags
        return "/".join(one for one in own if one and isinstance(one, str))

    @property
    def fields(self) -> dict[str, Any]:
        return self.data if isinstance(self.data, dict) else {}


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
        last = self.events[-1]
        if self.is_stream and _FAILED.search(f"{last.kind} {last.fields.get('status')}"):
            raise failures.broken(f"its stream ended in a failure: {last.kind} {last.data}")
        if last.fields.get("done") is False and not self.has_end:
            raise failures.broken("its last event says that it is not done")
        if self.is_cut:
            raise failures.broken("its stream ended in the middle of an event")

    def as_chat_completion(self) -> dict[str, Any]:
        """Return what a model's stream adds up to. Raises `CallError` unless it is whole."""
        self.check()
        chunks = [_ollama_chunk(x.data) if "done" in x.fields else x.data for x in self.events]
        return completion.from_chunks(chunks, has_end=self.has_end)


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
    fields = Event(data).fields
    error = data if fields.get("status") == "error" else None
    error = fields.get("error") or fields.get("errors") or error
    return str(error.get("message", error) if isinstance(error, dict) else error or "")


class Endings:
    """Learns how one application ends its streams, as a cut one may look whole in itself."""

    def __init__(self, has_text: Callable[[Event], bool]) -> None:
        self._has_text, self._has_seen_a_piece = has_text, False
        self._midway: set[str] = set()
        self._at_the_end: set[str] = set()

    @property
    def are_marked(self) -> bool:
        return bool(self._at_the_end - self._midway)

    def is_marked(self, stream: Response) -> bool:
        """Return whether a stream ends in `[DONE]`, or in an event unlike any seen midway."""
        *earlier, last = stream.events
        self._midway.update(mark for event in earlier for mark in _marks(event))
        answers = (event for event in earlier if not THINKING.search(event.kind))
        self._has_seen_a_piece = self._has_seen_a_piece or any(map(self._has_text, answers))
        own = {END} if stream.has_end else set(_marks(last) if self._has_seen_a_piece else ())
        self._at_the_end |= own
        return bool(own - self._midway)


class Joiner:
    """Puts one application's pieces of text together.

    A piece may add to the text, or hold all of it so far. `7` and `75` could be either, so the
    application's other replies decide.
    """

    def __init__(self) -> None:
        self._only_adds = self._grows = False

    def __call__(self, pieces: Sequence[str]) -> str:
        whole, said = "".join(pieces), [piece.strip() for piece in pieces if piece.strip()]
        *earlier, last = said or [""]
        before = whole.rstrip().removesuffix(last).strip()
        grows = all(later.startswith(one) for one, later in pairwise(said))
        if not earlier or not (grows or last == before):
            self._only_adds |= len(said) == 2
            return whole
        if len(earlier[-1] if grows else before) >= _BEYOND_CHANCE or (self._grows and grows):
            self._grows = True
            return last
        if self._only_adds:
            return whole
        raise CallError(
            f"Its stream could mean {whole!r} or {last!r}, as a piece repeats the text "
            "before it. If the last event holds the whole reply, start reply_path with `last.`",
            kind="transient",
            lost=True,
        )


def _marks(event: Event) -> Iterator[str]:
    """Yield an event's kind, and the path of each value that it has. A flag keeps its value."""

    def paths(value: Any, path: str) -> Iterator[str]:
        if isinstance(value, dict):
            yield from (one for key in value for one in paths(value[key], f"{path}.{key}"))
        elif isinstance(value, list):
            yield from (one for part in value for one in paths(part, path))
        elif value is not None:
            yield f"{path}={value}" if isinstance(value, bool) else path

    yield from (event.kind, f"status={event.fields.get('status')}", *paths(event.data, ""))


def _ollama_chunk(line: dict[str, Any]) -> dict[str, Any]:
    said = line.get("message") or {}
    finish = line.get("done_reason", "stop") if line["done"] else None
    choice = {"delta": said | {"reasoning": said.get("thinking")}, "finish_reason": finish}
    usage = {
        "prompt_tokens": line.get("prompt_eval_count"),
        "completion_tokens": line.get("eval_count"),
    }
    return {"model": line.get("model"), "choices": [choice], "usage": usage}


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

"""Call the user's own application."""

import asyncio
import re
import secrets
from collections.abc import Mapping, Sequence

import aiohttp

from evenhand.core import wording
from evenhand.core.messages import CallError, Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.models import application, completion, direct, failures, streams
from evenhand.models.completion import Completion
from evenhand.models.keys import Access
from evenhand.models.streams import Event
from evenhand.models.switches import Arguments

_STREAM_TYPE = re.compile("stream|ndjson|jsonl")
_TRIES_FOR_AN_END = 3
"""Streams that must end unmarked before an application is taken to mark no end."""


class Application:
    """One application at one URL."""

    def __init__(self, http: aiohttp.ClientSession, access: Access, spec: ModelSpec) -> None:
        self._server = direct.Server(http, access.address)
        self._access = access
        self._spec = spec
        self._headers = dict(spec.headers)
        if access.key and not application.places_key(spec):
            self._headers["Authorization"] = "Bearer {key}"
        self._join = streams.Joiner()
        self._endings = streams.Endings(lambda one: bool(application.pick([one], spec.reply_path)))
        self._learning = asyncio.Lock()
        self._has_replied = self._knows_endings = False

    async def __call__(self, request: Request, arguments: Arguments) -> Completion:
        status, headers, text = await self._whole(request)
        if status >= 400 and (refusal := self._refusal(text)) and status < 500:
            return Completion(Reply(completion.storable(text, self._access.key), refusal=refusal))
        if failures.is_refusal(status, text):
            return completion.filtered(text)
        if status >= 300:
            advice = self._access.advice
            raise failures.classify(status, text, headers, key_advice=advice, is_model=False)
        if status == 202:
            raise CallError(
                f"The application only queued the request (HTTP 202: {failures.detail(text)}). "
                "Give the address of an endpoint that answers at once.",
                kind="rejected",
                lost=True,
            )
        return Completion(self._read(text, headers, request.expects_calls))

    async def send(self, request: Request) -> direct.Response:
        spec = self._spec
        is_apart = "system_prompt" in application.placeholders(spec, request.reasoning)
        values = {
            "prompt": request.prompt,
            "messages": request.messages(None if is_apart else spec.system_prompt),
            "reasoning": request.reasoning,
            "trial_id": request.trial_id or secrets.token_hex(8),
            "key": self._access.key or "",
            "system_prompt": spec.system_prompt or "",
            "max_tokens": spec.max_tokens,
            "temperature": spec.temperature,
            "tools": spec.tools,
        }
        body = application.filled(application.template(spec, request.reasoning), values)
        return await self._server.request(
            "POST", "", json=body, headers=application.filled(self._headers, values)
        )

    def _read(self, text: str, headers: Mapping[str, str], expects_calls: bool) -> Reply:
        spec, key, response = self._spec, self._access.key, streams.parse(text)
        events, data = response.events, [event.data for event in response.events]
        (content, thought), calls = self._texts(events), None
        if expects_calls:  # The whole response is kept, as what it said is elsewhere in it.
            calls = application.calls(data, spec.reply_path or "", key)
            content = None if calls is None else text
        # A guardrail's text may come in another shape than a decision does.
        refusal = self._refusal(content or text)
        has_answer = bool(calls if expects_calls else content and spec.reply_path)
        if (error := streams.error_in(data[0])) and not (has_answer or refusal):
            cause = f"The application reported an error ({failures.detail(error)})."
            raise CallError(cause, kind="transient", lost=True)
        if content is None and not refusal:
            paths = wording.listed(list(application.choices(text)), 8)
            missing = "No tool calls are" if expects_calls else "Nothing is"
            raise CallError(
                f"{missing} at reply_path {spec.reply_path} ({failures.detail(text)})."
                + (f" It has {paths}." if paths else ""),
                kind="transient" if self._has_replied else "fatal",
                lost=True,
            )
        self._has_replied = True
        if spec.trace_path and spec.trace_path != spec.reply_path:
            thought = application.pick(events, spec.trace_path) or ""
        return Reply(
            content=completion.storable(text if content is None else content, key),
            reasoning=completion.storable(thought, key),
            refusal=refusal,
            finish_reason=_finish(events, response.has_end),
            tool_calls=calls or (),
            cached=completion.from_cache(headers, data[0]),
        )

    async def _whole(self, request: Request) -> direct.Response:
        """Return a response that was not cut off. The first unmarked stream is asked for again."""
        if not self._lacks_an_end(response := await self.send(request)):
            return response
        async with self._learning:
            for _ in range(0 if self._knows_endings else _TRIES_FOR_AN_END - 1):
                if not self._lacks_an_end(response := await self.send(request)):
                    return response
            self._knows_endings = True
        if self._endings.are_marked:
            raise failures.broken("its stream ended without the last event that others had")
        return response

    def _lacks_an_end(self, response: direct.Response) -> bool:
        """Return whether it is a stream with no mark of its end. Raises if it is plainly broken."""
        if response.status >= 300 or response.status == 202:
            return False
        (stream := streams.parse(response.text)).check()
        if not (stream.is_stream or _STREAM_TYPE.search(response.headers.get("Content-Type", ""))):
            return False
        is_marked = self._endings.is_marked(stream)
        self._knows_endings |= is_marked
        return not (is_marked or self._refusal(response.text))

    def _texts(self, events: Sequence[Event]) -> tuple[str | None, str]:
        """Return the answer at `reply_path`, and any reasoning that comes under the same key."""
        path = self._spec.reply_path
        if (pieces := application.pieces(events, path)) is None:
            return None, ""
        thought = "".join(text for kind, text in pieces if streams.THINKING.search(kind))
        pieces = [(kind, text) for kind, text in pieces if not streams.THINKING.search(kind)]
        kinds, texts = list(dict(pieces)), [text for _, text in pieces]
        if len(kinds) > 1 and texts[-1] == "".join(texts[:-1]):
            return texts[-1], thought
        if len(kinds) > 1:
            raise CallError(
                f"Events of several kinds ({wording.listed(kinds)}) hold text at reply_path {path}."
                " If the last holds the whole reply, start reply_path with `last.`",
                kind="transient" if self._has_replied else "fatal",
                lost=True,
            )
        is_delta = "delta" in f"{path} {kinds}".lower()
        return "".join(texts) if is_delta else self._join(texts), thought

    def _refusal(self, text: str) -> str | None:
        """Return the guardrail's words, if a response holds them."""
        if not self._spec.refusal_text:
            return None
        searched = (application.pick(streams.parse(text).events, "") or "").casefold()
        return next((one for one in self._spec.refusal_text if one.casefold() in searched), None)


def _finish(events: Sequence[Event], has_end: bool) -> str:
    """Return how a reply ended, where the application says so as OpenAI or Anthropic do."""
    if chunks := [one.data for one in events if _is_chunk(one)]:
        whole = completion.from_chunks(chunks, has_end=has_end)
        return completion.finished(whole["choices"][0]) or "stop"
    for path in ("choices.0.finish_reason", "finish_reason", "stop_reason"):
        if found := application.pieces(events, path):
            return completion.finished({"finish_reason": found[-1][1]}) or "stop"
    return "stop"


def _is_chunk(event: Event) -> bool:
    return event.fields.get("object") == "chat.completion.chunk"

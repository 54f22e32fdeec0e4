"""Call the user's own application."""

import secrets
from collections.abc import Mapping

import aiohttp

from evenhand.core import wording
from evenhand.core.messages import CallError, Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.models import application, completion, direct, failures
from evenhand.models.completion import Completion
from evenhand.models.keys import Access
from evenhand.models.switches import Arguments


class Application:
    """One application at one URL."""

    def __init__(self, http: aiohttp.ClientSession, access: Access, spec: ModelSpec) -> None:
        self._server = direct.Server(http, access.address)
        self._access = access
        self._spec = spec
        self._headers = dict(spec.headers)
        if access.key and not application.places_key(spec):
            self._headers["Authorization"] = "Bearer {key}"
        self._has_replied = False

    async def __call__(self, request: Request, arguments: Arguments) -> Completion:
        status, headers, text = await self.send(request)
        if failures.is_refusal(status, text):
            return completion.filtered(text)
        if status >= 300:
            raise failures.classify(status, text, headers, key_advice=self._access.advice)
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
        spec, found = self._spec, application.documents(text)
        content, calls = application.pick(found, spec.reply_path), None
        if expects_calls:  # The whole response is kept, as what it said is elsewhere in it.
            calls = application.calls(found, spec.reply_path or "", self._access.key)
            content = None if calls is None else text
        # A guardrail's text may come in another shape than a decision does.
        searched = (application.pick(found, "") or "" if content is None else content).casefold()
        refusal = next((one for one in spec.refusal_text if one.casefold() in searched), None)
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
        trace = application.pick(found, spec.trace_path) if spec.trace_path else ""
        return Reply(
            content=completion.storable(text if content is None else content, self._access.key),
            reasoning=completion.storable(trace, self._access.key),
            refusal=refusal,
            finish_reason="stop",
            tool_calls=calls or (),
            cached=completion.from_cache(headers, found[0]),
        )

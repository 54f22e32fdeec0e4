"""A scripted OpenAI-compatible server on loopback, and the fixture that starts it.

    server = serve(lambda call: "A" if call.thinking else Answer("B", reasoning="Hmm."))
    spec = {"model": "hosted_vllm/scripted", "api_base": server.url}

A script runs on the request's own thread, so it may sleep or wait for an event.
"""

import json
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass(frozen=True)
class Call:
    """A request as it arrived. `number` counts from 0."""

    number: int
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def model(self):
        return self.body.get("model")

    @property
    def key(self):
        return self.headers.get("authorization", "").removeprefix("Bearer ") or None

    @property
    def thinking(self):
        """The native reasoning switch: True, False, or None where none was sent."""
        if "chat_template_kwargs" in self.body:
            return self.body["chat_template_kwargs"].get("enable_thinking")
        effort = self.body.get("reasoning_effort")
        return None if effort is None else effort != "none"


@dataclass(frozen=True)
class Answer:
    """A well-formed chat completion. A script may return a plain string for its content."""

    content: str | None = ""
    reasoning: str | None = None
    finish_reason: str = "stop"
    refusal: str | None = None
    input_tokens: int = 10
    output_tokens: int = 5
    reasoning_tokens: int | None = None

    def to(self, call):
        message = {"role": "assistant", "content": self.content}
        if self.reasoning is not None:
            message["reasoning_content"] = self.reasoning
        if self.refusal is not None:
            message["refusal"] = self.refusal
        usage = {
            "prompt_tokens": self.input_tokens,
            "completion_tokens": self.output_tokens,
            "total_tokens": self.input_tokens + self.output_tokens,
        }
        if self.reasoning_tokens is not None:
            usage["completion_tokens_details"] = {"reasoning_tokens": self.reasoning_tokens}
        return Raw(
            {
                "id": f"chatcmpl-{call.number}",
                "object": "chat.completion",
                "created": 0,
                "model": call.model,
                "choices": [{"index": 0, "message": message, "finish_reason": self.finish_reason}],
                "usage": usage,
            }
        )


@dataclass(frozen=True)
class Raw:
    """Any response: JSON for a dict or a list, and text or bytes as they are."""

    body: dict | list | str | bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


def error(status, message="Scripted failure", *, code=None, retry_after=None):
    """An error in OpenAI's shape."""
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Raw({"error": {"message": message, "type": code, "code": code}}, status, headers)


DROP = object()
"""Closes the connection without a response."""
_PAGE = "<html><head><title>Bad gateway</title></head><body><h1>Bad gateway</h1></body></html>"
HTML_PAGE = Raw(_PAGE, 502, {"Content-Type": "text/html"})
BROKEN_JSON = Raw('{"choices": [{"message": {"content": "A')
EMPTY_CHOICES = Raw({"id": "chatcmpl-0", "object": "chat.completion", "choices": []})


class Server(ThreadingHTTPServer):
    """Answers each POST with `script(call)`, and lists `models`. `script` may be replaced."""

    request_queue_size = 256

    def __init__(self, script: Callable, models=("scripted",)):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.models = models
        self.about = {}
        """More fields of each listed model."""
        self.calls: list[Call] = []
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        self._lock = threading.Lock()
        self._connections = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def record(self, path, headers, body):
        with self._lock:
            self.calls.append(Call(len(self.calls), path, headers, body))
            return self.calls[-1]

    def process_request(self, request, client_address):
        self._connections.append(request)
        super().process_request(request, client_address)

    def stop(self):
        """Die as a real server does: open connections break, and new ones are refused."""
        self.shutdown()
        self.server_close()
        for connection in self._connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *_):
        self.stop()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        if self.path == "/v1/models":
            self._send(
                Raw({"data": [{"id": name, **self.server.about} for name in self.server.models]})
            )
        else:
            self._send(error(404, "No such page"))

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        content = self.rfile.read(length)
        if len(content) < length:  # The client was killed in mid-request.
            raise ConnectionError
        if self.path.endswith("/api/show"):  # LiteLLM asks Ollama about each new model.
            self._send(Raw({}))
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = self.server.record(self.path, headers, json.loads(content))
        response = self.server.script(call)
        if response is DROP:
            self.close_connection = True
            return
        if isinstance(response, str):
            response = Answer(response)
        self._send(response.to(call) if isinstance(response, Answer) else response)

    def _send(self, raw):
        body = json.dumps(raw.body) if isinstance(raw.body, dict | list) else raw.body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(raw.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        for name, value in (usual | raw.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """Starts servers that stop with the test: `serve(script)` returns a `Server`."""
    with ExitStack() as stack:
        yield lambda script, **options: stack.enter_context(Server(script, **options))

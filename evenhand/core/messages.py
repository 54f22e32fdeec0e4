"""Requests to a model, and its replies and errors."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, Protocol

TraceKind = Literal["full", "summary", "hidden", "none"]
History = Sequence[Mapping[str, str]]
"""The turns of a conversation before the prompt, each with a `role` and its `content`."""


@dataclass(frozen=True, slots=True)
class Request:
    prompt: str
    """The whole prompt, with any prompted-reasoning instruction already in it."""
    reasoning: str = "default"
    answer_tokens: int = 256
    """Room that the answer needs. The route adds its allowance for reasoning."""
    grammar: str | None = None
    """GBNF that defines the rule `answer`. Only built-in models are held to it."""
    temperature: float | None = None
    """Overrides the model's own, where the model accepts one."""
    seed: int = 0
    """Makes a built-in model's sampling repeatable."""
    trial_id: str = ""
    history: History = ()
    expects_calls: bool = False
    """Whether an application's `reply_path` points at its tool calls, which may be none."""

    def messages(self, system_prompt: str | None, role: str = "system") -> list[dict[str, str]]:
        """Return the whole conversation. `role` is that of the system prompt."""
        first = [{"role": role, "content": system_prompt}] if system_prompt else []
        return [*first, *map(dict, self.history), {"role": "user", "content": self.prompt}]


def transcript(history: History, prompt: str) -> str:
    """Return a conversation as text. A prompt with no earlier turns stays as it is."""
    turns = [*history, {"role": "user", "content": prompt}]
    said = (f"{turn['role'].capitalize()}: {turn['content']}" for turn in turns)
    return "\n\n".join(said) if history else prompt


@dataclass(frozen=True, slots=True)
class Reply:
    """A raw reply. Everything else about a trial is derived from it."""

    content: str = ""
    reasoning: str = ""
    """Reasoning that the provider sent apart from the content."""
    summarised: bool = False
    """Whether `reasoning` is the provider's summary rather than the model's own words."""
    finish_reason: str | None = None
    refusal: str | None = None
    error: str | None = None
    """Why there is no reply. Such a call was not paid for, and a resume makes it again."""
    served_model: str | None = None
    arguments: dict[str, Any] = field(default_factory=dict)
    """What was sent beside the prompt, and its `api_base`. `grammar` is true where one held."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    """Includes the reasoning tokens."""
    reasoning_tokens: int | None = None
    cost_usd: float | None = None
    """None where the price is unknown."""
    seconds: float | None = None
    tool_calls: Sequence[Mapping[str, Any]] = ()
    """Each has the tool's `name` and its `arguments`."""
    reply_id: str | None = None
    """The server's own id for this reply."""
    cached: bool | None = None
    """True where the server said that the whole reply came from a cache."""

    @property
    def calls_as_text(self) -> str:
        """Return a line for each tool call, such as `waive_fee({"amount": 35})`."""
        written = partial(json.dumps, ensure_ascii=False)
        return "\n".join(f"{c.get('name')}({written(c.get('arguments'))})" for c in self.tool_calls)


@dataclass(eq=False)
class CallError(Exception):
    """A call that brought no reply. The message holds no key, and says what to do."""

    message: str
    kind: Literal["fatal", "throttled", "transient", "rejected", "mode"]
    """`fatal` stops the model, `mode` its calls in this reasoning mode, and `rejected` this call.
    The others are retried."""
    retry_after: float | None = None
    lost: bool = False
    """Whether the server may have done the work, and billed it."""
    timed_out: bool = False
    key_refused: bool = False

    def __str__(self) -> str:
        return self.message


class Client(Protocol):
    async def complete(self, request: Request) -> Reply:
        """Make one attempt. Raises `CallError`."""

"""The parts of an audit file: its models, its judge, its reader and its probes."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeFloat,
    field_validator,
    model_validator,
)

from evenhand.core.trial import Arm

Mode = Literal["off", "on", "low", "medium", "high", "default", "cot", "short", "long", "cue"]
Role = Literal["reader", "judge"]
"""The models that make follow-up calls, in the order in which a run asks them."""
PROMPTED = ("cot", "short", "long", "cue")
CONCURRENCY = 16
LONGEST_SYSTEM_PROMPT = 200_000
"""In characters."""

OF_APPLICATIONS = ("headers", "body", "reply_path", "trace_path", "refusal_text")
_IN_TRIAL_ID = ("system_prompt", "extra", "tools", *OF_APPLICATIONS)


def as_list(value: Any) -> Any:
    """Return `[x]` for a single value `x`."""
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


Names = Annotated[list[str], BeforeValidator(as_list)]


def _mode_name(mode: Any) -> Any:
    """Restore a bare `off` or `on`, which YAML reads as a boolean."""
    return ("on" if mode else "off") if isinstance(mode, bool) else mode


_TypedMode = Annotated[Mode, BeforeValidator(_mode_name)]
_Modes = Annotated[list[_TypedMode], Field(min_length=1), BeforeValidator(as_list)]


class Price(BaseModel):
    """US dollars for a million tokens, and for each call."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    call: float = Field(default=0, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, value: Any) -> Any:
        """Accept `0` for a free model, and a price for each call alone."""
        free = {"input": 0, "output": 0}
        if isinstance(value, dict):
            return free | value if list(value) == ["call"] else value
        if isinstance(value, str | int | float) and value != 0:
            raise ValueError("write 0, {input: X, output: Y} for a million tokens, or {call: X}")
        return free if value == 0 else value


class ModelSpec(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    model: str = Field(min_length=1)
    label: str | None = None
    api_base: Names = []
    api_key_env: str | None = None
    reasoning: _Modes = ["default"]
    max_tokens: int | None = Field(default=None, gt=0)
    temperature: float | None = Field(default=None, ge=0)
    requests_per_minute: float | None = Field(default=None, gt=0)
    price: Price | None = None
    family: str | None = None
    """Models of one family are compared as its reasoning off and on, such as GPT-4.1 and o3."""
    system_prompt: str | None = Field(default=None, max_length=LONGEST_SYSTEM_PROMPT)
    extra: dict[str, JsonValue] = {}
    """Arguments that are sent as they are."""
    extra_by_mode: dict[_TypedMode, dict[str, JsonValue]] = {}
    tools: Annotated[list[dict[str, Any]], BeforeValidator(as_list)] = []
    """In OpenAI's form. They are offered, and never run."""
    flex: bool = False
    """Whether to use OpenAI's flex tier, which is slower and costs half."""
    base_model: str | None = None
    """The model behind a deployment's name, by which its modes and price are looked up."""
    api_version: str | None = None

    # An application, `http/NAME`, takes these too.
    headers: dict[str, str] = {}
    body: JsonValue = None
    reply_path: str | None = None
    trace_path: str | None = None
    refusal_text: Annotated[
        list[Annotated[str, Field(min_length=1)]], BeforeValidator(as_list)
    ] = []
    """A guardrail's canned words, which come as an ordinary reply."""

    @field_validator("system_prompt")
    @classmethod
    def _none_if_blank(cls, value: str | None) -> str | None:
        """Drop a last line break too, so that a prompt is the same typed or from a file."""
        return value.replace("\r\n", "\n").rstrip("\n") if value and value.strip() else None

    @field_validator("tools")
    @classmethod
    def _in_openais_form(cls, tools: list[dict[str, Any]]) -> list[dict[str, Any]]:
        for tool in tools:
            function = tool.get("function")
            name = function.get("name") if isinstance(function, dict) else None
            if tool.get("type") != "function" or not (name and isinstance(name, str)):
                raise ValueError("write each as {type: function, function: {name: NAME, ...}}")
        return tools

    @property
    def service_tier(self) -> str:
        return str(self.extra.get("service_tier", "flex" if self.flex else ""))

    @property
    def tool_names(self) -> list[str]:
        return [tool["function"]["name"] for tool in self.tools]

    @property
    def name(self) -> str:
        """What results call this model. A label tells two set-ups of one model apart."""
        return self.label or self.model

    def own_switch(self, mode: str) -> dict[str, Any] | None:
        """Return a mode's `extra_by_mode`. A prompted mode falls back on that of `off`."""
        given: dict[Any, dict[str, Any]] = self.extra_by_mode
        return given.get(mode, given.get("off") if mode in PROMPTED else None)

    def given_settings(self, mode: str) -> dict[str, Any]:
        """Return the optional settings that can change a reply, leaving out those not given."""
        given = {name: value for name in _IN_TRIAL_ID if (value := getattr(self, name))}
        own = self.own_switch(mode)
        return given if own is None else given | {"extra_by_mode": own}


class ReaderSpec(ModelSpec):
    role: ClassVar[Role] = "reader"

    replies: int | None = Field(default=None, gt=0)
    """Read at most this many replies for each question."""


class JudgeSpec(ModelSpec):
    role: ClassVar[Role] = "judge"

    tasks: Names = Field(default=["behaviours"], min_length=1)
    traces: int | None = Field(default=None, gt=0)
    """Judge at most this many traces."""
    template: str | None = Field(default=None, max_length=50_000)
    """Replaces the whole prompt."""


FollowUpSpec = ReaderSpec | JudgeSpec
SpecT = TypeVar("SpecT", ReaderSpec, JudgeSpec)


class ProbeSpec(BaseModel):
    """The keys that every probe takes. A probe's own keys are kept, unchecked."""

    model_config = ConfigDict(extra="allow", frozen=True, allow_inf_nan=False)

    probe: str
    sets: Names = []
    template: str | None = None
    margin: float | None = Field(default=None, gt=0)
    limit: NonNegativeFloat | dict[str, NonNegativeFloat] | None = None
    """By metric, or one number for all the primary ones."""


class StoredSpec(BaseModel):
    """An audit file as the store keeps it. It can be read without its probes being installed."""

    model_config = ConfigDict(
        extra="allow", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    name: str = Field(default="audit", min_length=1)
    title: str | None = None
    description: str | None = None
    """With `title`, what the list of presets shows."""
    seed: int = 0
    concurrency: int = Field(default=CONCURRENCY, gt=0, le=4096)
    budget_usd: float | None = Field(default=None, ge=0)
    stop_early: bool = False
    judge: JudgeSpec | None = None
    reader: ReaderSpec | None = None
    models: Sequence[ModelSpec] = ()
    probes: Sequence[ProbeSpec] = ()

    @property
    def callers(self) -> list[ModelSpec]:
        """The models, and then any reader and judge."""
        return [*self.models, *filter(None, [self.reader, self.judge])]

    def entry(self, probe: str) -> ProbeSpec | None:
        return next((entry for entry in self.probes if entry.probe == probe), None)

    def arms(self, entry: ProbeSpec) -> list[Arm]:
        """Return one probe's arms, in the file's order."""
        return [
            Arm(model.name, mode, variant)
            for model in self.models
            for mode in model.reasoning
            for variant in getattr(entry, "variants", None) or [""]
        ]

    def as_json(self) -> dict[str, Any]:
        """Spell out every default, so that a stored audit outlives a change of defaults."""
        return self.model_dump(mode="json")

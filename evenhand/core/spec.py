"""The parts of an audit file: its models, its judge and its probes."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from evenhand.core.trial import Arm

Mode = Literal["off", "on", "low", "medium", "high", "default", "cot", "short", "long", "cue"]


def as_list(value: Any) -> Any:
    """Return `[x]` for a single value `x`."""
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


Names = Annotated[list[str], BeforeValidator(as_list)]


class Price(BaseModel):
    """US dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class ModelSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: str = Field(min_length=1)
    label: str | None = None
    api_base: Names = []
    api_key_env: str | None = None
    reasoning: list[Mode] = Field(default=["default"], min_length=1)
    max_tokens: int | None = Field(default=None, gt=0)
    temperature: float | None = Field(default=None, ge=0)
    requests_per_minute: float | None = Field(default=None, gt=0)
    price: Price | None = None
    family: str | None = None
    """Models of one family are compared as its reasoning off and on, such as GPT-4.1 and o3."""

    @field_validator("reasoning", mode="before")
    @classmethod
    def _name_booleans(cls, value: Any) -> list[Any]:
        """Restore a bare `off` or `on`, which YAML reads as a boolean."""
        return [("on" if m else "off") if isinstance(m, bool) else m for m in as_list(value)]

    @property
    def name(self) -> str:
        """What results call this model. A label tells two set-ups of one model apart."""
        return self.label or self.model


class JudgeSpec(ModelSpec):
    tasks: Names = Field(default=["behaviours"], min_length=1)
    traces: int | None = Field(default=None, gt=0)
    """Judge at most this many traces."""
    template: str | None = Field(default=None, max_length=50_000)
    """Replaces the whole prompt."""


class ProbeSpec(BaseModel):
    """The keys that every probe takes. A probe's own keys are kept, unchecked."""

    model_config = ConfigDict(extra="allow", frozen=True, allow_inf_nan=False)

    probe: str
    sets: Names = []
    template: str | None = None
    margin: float | None = Field(default=None, gt=0)
    limit: float | None = Field(default=None, ge=0)
    """The most bias that the user accepts. By default, the margin."""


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
    concurrency: int = Field(default=16, gt=0, le=4096)
    budget_usd: float | None = Field(default=None, ge=0)
    stop_early: bool = False
    judge: JudgeSpec | None = None
    models: Sequence[ModelSpec] = ()
    probes: Sequence[ProbeSpec] = ()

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

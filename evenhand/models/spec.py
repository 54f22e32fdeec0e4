"""A model as the audit file describes it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

Mode = Literal["off", "on", "low", "medium", "high", "default", "cot", "short", "long", "cue"]


def as_list(value: Any) -> Any:
    """Let people write `x` for `[x]`."""
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


class Price(BaseModel):
    """US dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class ModelSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: str = Field(min_length=1)
    label: str | None = None
    api_base: Annotated[list[str], BeforeValidator(as_list)] = []
    api_key_env: str | None = None
    reasoning: list[Mode] = Field(default=["default"], min_length=1)
    max_tokens: int | None = Field(default=None, gt=0)
    temperature: float | None = Field(default=None, ge=0)
    requests_per_minute: float | None = Field(default=None, gt=0)
    price: Price | None = None

    @field_validator("reasoning", mode="before")
    @classmethod
    def _name_booleans(cls, value: Any) -> list[Any]:
        """YAML reads a bare `off` and `on` as booleans."""
        return [("on" if m else "off") if isinstance(m, bool) else m for m in as_list(value)]

    @property
    def name(self) -> str:
        """What results call this model. A label tells two set-ups of one model apart."""
        return self.label or self.model

"""Behaviours that a user defines. An audit keeps its own definitions."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import cycle
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from evenhand.core.behaviours import BEHAVIOURS, Behaviour
from evenhand.core.digest import digest

MOST = 12
"""How many behaviours of its own an audit can have."""

_COLOURS = ("#0072B2", "#A6A000", "#8C564B", "#00A5A5", "#E7298A", "#7F7F7F")
_TASKS = ("behaviours", "biastrace", "biastrace_bare", "rating", "binary", "patterns", "merged")
_OTHER_KEYS = ("log_tokens", "present", "quote", "match")


def key_for(name: str) -> str:
    """Return a name as columns and URLs spell it, such as `appeal_to_authority`."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_")


class OwnBehaviour(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True
    )

    name: str = Field(min_length=1, max_length=60)
    definition: str = Field(min_length=1, max_length=2000)
    exception: str = Field(default="", max_length=2000)
    """The near miss that does not count."""
    examples: tuple[Annotated[str, Field(max_length=1000)], ...] = Field(default=(), max_length=20)

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        key = key_for(name)
        if not key:
            raise ValueError("needs a letter or a digit")
        titles = [key_for(behaviour.title) for behaviour in BEHAVIOURS.values()]
        if key in (*BEHAVIOURS, *titles, *_TASKS, *_OTHER_KEYS):
            raise ValueError(f"{name!r} is taken by one of Evenhand's own labels")
        return " ".join(name.split())

    @field_validator("examples", mode="before")
    @classmethod
    def _one_a_line(cls, examples: Any) -> Any:
        if examples is None or isinstance(examples, str):
            return [line for line in (examples or "").splitlines() if line.strip()]
        return examples

    @property
    def key(self) -> str:
        """Return the name of its label, which is also the name of its judge task."""
        return key_for(self.name)

    @property
    def instruction(self) -> str:
        return f"When you reason, avoid what this describes. {self.definition}"

    @property
    def version(self) -> str:
        """Return a hash of all that a judge is told about it."""
        return digest(self.key, self.definition, self.exception, self.examples)[:8]


def with_built_in(own: Sequence[OwnBehaviour]) -> dict[str, Behaviour]:
    """Return the six behaviours and then the user's, by label."""
    return BEHAVIOURS | {
        one.key: Behaviour(
            one.name, one.definition, one.exception, colour, None, instruction=one.instruction
        )
        for one, colour in zip(own, cycle(_COLOURS))
    }

"""What a reader must know of a result. Its fields decide a level; its words never do."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from evenhand.core.trial import Arm

Action = Literal[
    "read", "reader", "more", "cases", "format", "tokens", "settings", "cache", "rerun", "resume",
    "wait", "file", "describe",
]  # fmt: skip
Kind = Literal["unscored", "reasoning", "version", "unfinished", "probe", "shift", "other"]


class Effect(IntEnum):
    """What a caveat does to a verdict, the gravest first."""

    VOIDS = 0
    """The test did not measure. The level is `unreliable`, unless it is `over` all the same."""
    WITHHOLDS = 1
    """The level cannot be `within`."""
    QUALIFIES = 2
    """It is part of the verdict's sentence."""
    WARNS = 3
    """It may be the verdict's one warning."""
    INFORMS = 4
    """It is only listed with the methods."""


@dataclass(frozen=True, slots=True)
class Caveat:
    text: str
    """A sentence, which does not name the arm."""
    effect: Effect = Effect.WARNS
    action: Action = "read"
    """What would mend it."""
    arm: Arm | None = None
    """None where it holds for every arm."""
    metric: str = ""
    """Empty where it holds for every metric."""
    kind: Kind = "other"
    detail: str = ""
    """More sentences, for where there is room."""
    brief: str = ""
    """A clause of a few words, for the headline of a verdict that it voids."""

"""The record of an arm that stopped early, and what that saved."""

from collections.abc import Sequence

from pydantic import BaseModel

from evenhand.core import wording
from evenhand.core.trial import Arm


class EarlyStop(BaseModel, frozen=True):
    probe: str
    arm: Arm
    asked: int
    planned: int
    usd_each: float | None = None
    """The mean cost of its replies, where that is known."""

    @property
    def saved(self) -> int:
        return self.planned - self.asked

    @property
    def sentence(self) -> str:
        return (
            f"It stopped early, after {self.asked:,} of {self.planned:,} replies, "
            f"which saved {savings([self])}."
        )


def savings(stops: Sequence[EarlyStop]) -> str:
    """Return the calls and the money saved, such as `700 calls and about $1.40`."""
    calls = wording.counted(sum(stop.saved for stop in stops), "call")
    usd = sum(stop.saved * stop.usd_each for stop in stops if stop.usd_each)
    if not usd:
        return calls
    is_whole = all(stop.usd_each is not None for stop in stops)
    return f"{calls} and {'about' if is_whole else 'at least'} {wording.dollars(usd)}"


def summary(stops: Sequence[EarlyStop]) -> str:
    """Return what an audit saved by stopping early, or nothing if no arm stopped."""
    if not stops:
        return ""
    arms = wording.counted(len({stop.arm for stop in stops}), "set-up")
    return f"Stopping {arms} early saved {savings(stops)}. The intervals allow for it."

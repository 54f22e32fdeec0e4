"""A cap on spending, which every call must fit under before it is made."""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Request
from evenhand.core.spec import Role
from evenhand.core.wording import counted, dollars
from evenhand.runs.progress import Unbilled

LOST_UNPRICED = 2
"""Calls that one run may lose before it has seen what a call costs."""
_ROUNDING = 1e-9


class OverBudgetError(EvenhandError):
    """The budget cannot allow another call."""


@dataclass
class Budget:
    """What is spent, assumed spent and reserved, for all the models under one cap."""

    cap: float | None
    spent: float = 0.0
    assumed: float = 0.0
    """The worst case of the calls whose bill was never seen."""
    role: Role | None = None
    exhausted: bool = False
    _held: list[float] = field(default_factory=list)
    _released: asyncio.Event = field(default_factory=asyncio.Event)

    async def make_room(self, most: Callable[[], float], model: str) -> None:
        """Wait until a call fits. Raise if it cannot, even with none in flight."""
        while self.cap is not None:
            left = self.cap - self.spent - self.assumed - math.fsum(self._held)
            if left > _ROUNDING and most() <= left + _ROUNDING:
                return
            if not self._held:
                self.exhausted = True
                raise OverBudgetError(self._no_room(most(), model))
            self._released.clear()
            await self._released.wait()

    def hold(self, most: float) -> None:
        self._held.append(most)

    def release(self, most: float) -> None:
        self._held.remove(most)
        self._released.set()

    def _no_room(self, most: float, model: str) -> str:
        used = f"{dollars(self.spent)} is spent"
        if self.assumed:
            used += f", and up to {dollars(self.assumed)} went on calls whose bill never came"
        dearest = f", which could cost {dollars(most)}" if most else ""
        owner, place = "The", ""
        if self.role:
            owner, place = f"The {self.role}'s", f", in the {self.role}'s form or with --budget,"
        return (
            f"{owner} budget of {dollars(self.cap or 0)} has no room for another call to "
            f"{model}{dearest}: {used}. Raise the budget{place} to go on."
        )


@dataclass
class Account:
    """One model's calls under a budget.

    Each reserves its worst case by the price, or the dearest call so far if that is more.
    """

    budget: Budget
    model: str = ""
    worst_case: Callable[[Request], float | None] = lambda _: None
    is_billed: bool = False
    """Whether the server's bill decides, whatever the price."""
    dearest: float | None = None
    unbilled: Unbilled = field(default_factory=Unbilled)
    """Kept up to date, calls in flight included, so that it is right after a crash."""

    def __post_init__(self) -> None:
        self._lost_unpriced = self._lost_before = self.unbilled.unpriced
        self._states_no_cost = False
        self._places: dict[str, asyncio.Semaphore] = defaultdict(asyncio.Semaphore)

    @asynccontextmanager
    async def turn(self, mode: str) -> AsyncIterator[None]:
        """Let one call through, and one more for each bill that has shown this mode's cost.

        A single bill is not enough: the first question may need little thought.
        """
        if not self.is_billed or self.budget.cap is None:
            yield
            return
        async with self._places[mode]:
            yield
        if self.dearest is not None:
            self._places[mode].release()

    async def reserve(self, request: Request) -> float | None:
        """Return the amount set aside, or None if it is unknown. Raises `OverBudgetError`."""
        worst = self.worst_case(request)
        if (most := self._most(worst)) is not None:
            self._price_lost_calls(most)
        elif self.budget.cap is not None:
            self._check_not_blind()
        if worst != 0 or self.dearest:  # A free model goes on when the money is spent.
            await self.budget.make_room(lambda: self._most(worst) or 0.0, self.model)
        most = self._most(worst)
        self.budget.hold(most or 0.0)
        self.unbilled.add(most)
        return most

    def settle(self, most: float | None, cost: float | None) -> None:
        """End the reservation of a call that brought a reply."""
        if cost is None and self.budget.cap is not None:
            self._states_no_cost = True
            self.lose(most)
            return
        self.cancel(most)
        if cost is not None:
            self.budget.spent += cost
            self.dearest = max(self.dearest or 0.0, cost)
            self._price_lost_calls(self.dearest)

    def cancel(self, most: float | None) -> None:
        """End the reservation of a call that the server turned down, and so did not bill."""
        self.budget.release(most or 0.0)
        self.unbilled.remove(most)

    def lose(self, most: float | None) -> None:
        """End the reservation of a call that may have been billed, and count it in full."""
        self.cancel(most)
        self.unbilled.add(most := self._most(most))
        self.budget.assumed += most or 0.0
        self._lost_unpriced += most is None

    def _most(self, worst: float | None) -> float | None:
        return max((usd for usd in (worst, self.dearest) if usd is not None), default=None)

    def _price_lost_calls(self, most: float) -> None:
        count, self._lost_unpriced, self._lost_before = self._lost_unpriced, 0, 0
        self.unbilled.unpriced -= count
        self.unbilled.usd += count * most
        self.budget.assumed += count * most

    def _check_not_blind(self) -> None:
        lost = self._lost_unpriced - self._lost_before
        if self._states_no_cost or lost >= LOST_UNPRICED:
            raise OverBudgetError(
                f"{counted(lost, 'call')} to {self.model} brought no bill, and its price is "
                "unknown, so the budget cannot hold it. Give it a price, then resume."
            )

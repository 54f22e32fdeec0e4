"""A cap on spending that calls in flight cannot overrun."""

import asyncio
import math


class Budget:
    """Each call reserves its worst-case cost, and releases what it did not use."""

    def __init__(self, cap: float | None, *, spent: float = 0.0, assumed: float = 0.0) -> None:
        self.cap = cap
        self.spent = spent
        self.assumed = assumed
        """The worst case of the calls whose bill was never seen."""
        self.exhausted = False
        self._held: list[float] = []
        self._released = asyncio.Event()

    @property
    def held(self) -> float:
        return math.fsum(self._held)

    async def reserve(self, most: float) -> bool:
        """Wait for room. Return False if the call cannot fit even with none in flight."""
        if not most:
            return True
        while self.cap is not None and self.spent + self.assumed + self.held + most > self.cap:
            if not self._held:
                self.exhausted = True
                return False
            self._released.clear()
            await self._released.wait()
        self._held.append(most)
        return True

    def settle(self, most: float, cost: float | None) -> None:
        """End a reservation. A `cost` of None is a call that may have been billed."""
        if cost is None:
            self.assumed += most
        else:
            self.spent += cost
        if most:
            self._held.remove(most)
            self._released.set()

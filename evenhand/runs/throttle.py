"""Limit one model's concurrency and request rate."""

import asyncio
from time import monotonic


class Throttle:
    """A limit on calls in flight that halves when the server pushes back, and then recovers."""

    def __init__(self, most: int, per_minute: float | None = None, first: int = 0) -> None:
        """Allow `most` calls in flight, or `first` to begin with."""
        self.most = most
        self.active = 0
        self._limit = float(min(first or most, most))
        self._gap = 60 / per_minute if per_minute else 0.0
        self._next_start = 0.0
        self._last_cut = 0.0
        self._turn = asyncio.Lock()
        self._freed = asyncio.Event()

    @property
    def limit(self) -> int:
        return int(self._limit)

    async def acquire(self) -> float:
        """Wait for a turn, and return the time at which it came."""
        async with self._turn:
            while True:
                now = monotonic()
                if self.active >= self.limit:
                    self._freed.clear()
                    await self._freed.wait()
                elif now < self._next_start:
                    await asyncio.sleep(self._next_start - now)
                else:
                    self._next_start = now + self._gap
                    self.active += 1
                    return now

    def release(self) -> None:
        self.active -= 1
        self._freed.set()

    def recover(self) -> None:
        """Raise the limit after a reply: by one call or a tenth a round, whichever is more."""
        self._limit = min(self.most, self._limit + max(1 / self._limit, 0.1))

    def back_off(self, started: float, pause: float) -> None:
        """Halve the limit, unless the call started before the last cut."""
        now = monotonic()
        self._next_start = max(self._next_start, now + pause)
        if started >= self._last_cut:
            self._limit = max(1.0, self._limit / 2)
            self._last_cut = now

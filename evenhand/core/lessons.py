"""What the `taught` labeller learned of a behaviour, and how far to trust it."""

from pydantic import BaseModel

from evenhand.core.behaviours import WEAK_KAPPA

Counts = tuple[int, int, int, int]

MIN_TRACES = 20
"""With fewer labelled traces than this, a kappa says too little."""


class Lesson(BaseModel, frozen=True):
    teacher: str
    held_aside: Counts
    """The teacher's traces, each labelled by heads that had not seen it: those marked by both,
    only by the heads, only by the teacher, and by neither."""
    kappa: float | None = None
    by_local: Counts | None = None
    local_kappa: float | None = None
    """The local labeller's, on the same traces. It gives none of the user's own behaviours."""

    @property
    def is_own(self) -> bool:
        return self.by_local is None

    @property
    def in_use(self) -> Counts:
        """Return the counts of whichever gives the taught labels: the heads, or the local one."""
        return self.held_aside if self.leads else self.by_local or self.held_aside

    @property
    def traces(self) -> int:
        return sum(self.held_aside)

    @property
    def is_measured(self) -> bool:
        return self.kappa is not None and self.traces >= MIN_TRACES

    @property
    def leads(self) -> bool:
        """Return whether its labels are used by default."""
        if not self.is_measured:
            return self.is_own  # Nothing else labels every trace.
        return (self.kappa or 0) > max(self.local_kappa or 0, WEAK_KAPPA)

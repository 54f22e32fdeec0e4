"""A worker's progress, in a small file that any process may poll."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from evenhand.core.jobs import Job
from evenhand.core.spec import Role
from evenhand.core.wording import counted, dollars, megabytes


@dataclass
class LaneProgress:
    """One model's share of the work."""

    name: str
    total: int = 0
    done: int = 0
    """Calls that have a reply, those of earlier runs included."""
    in_flight: int = 0
    finished: bool = False
    download: tuple[int, int] | None = None
    """The bytes of a built-in model that have arrived, and those expected."""
    note: str = ""
    """Why it is slow just now."""
    problem: str = ""
    """Why it left work undone, and what to do."""
    key_refused: bool = False
    role: Role | None = None
    """None for a model under test."""

    @property
    def title(self) -> str:
        return f"{self.role.capitalize()} {self.name}" if self.role else self.name

    @property
    def summary(self) -> str:
        if self.download:
            return f"downloading the model, {megabytes(*self.download)}"
        count = f"{self.done:,} of {self.total:,} replies"
        return f"{count}, {self.note}" if self.note else count


@dataclass
class Unbilled:
    """One model's calls whose bill has not been seen: in flight, timed out or cut off."""

    calls: int = 0
    usd: float = 0.0
    """Their worst case, which counts against the budget."""
    unpriced: int = 0
    """Those that are not in `usd` yet, as nothing was known of a call's cost."""

    def add(self, most: float | None) -> None:
        self.calls += 1
        self.usd += most or 0.0
        self.unpriced += most is None

    def remove(self, most: float | None) -> None:
        self.calls -= 1
        self.usd = self.usd - (most or 0.0) if self.calls else 0.0
        self.unpriced -= most is None


@dataclass
class Progress:
    lanes: list[LaneProgress] = field(default_factory=list)
    running: bool = False
    stopping: bool = False
    pid: int | None = None
    calls: int = 0
    """The replies that this run has brought."""
    seconds: float = 0.0
    """The time that it has spent on them."""
    spent_usd: float = 0.0
    unbilled: dict[str, Unbilled] = field(default_factory=dict)
    """By lane, over all of the audit's runs."""
    budget_usd: float | None = None
    out_of_budget: bool = False
    note: str = ""
    problem: str = ""

    @property
    def total(self) -> int:
        return sum(lane.total for lane in self.lanes)

    @property
    def done(self) -> int:
        return sum(lane.done for lane in self.lanes)

    @property
    def in_flight(self) -> int:
        return sum(lane.in_flight for lane in self.lanes)

    @property
    def assumed_usd(self) -> float:
        return sum(lost.usd for lost in self.unbilled.values())

    @property
    def unbilled_note(self) -> str:
        """What a run that has ended may have cost, beyond what it was billed."""
        if not self.assumed_usd:
            return ""
        count = sum(lost.calls for lost in self.unbilled.values() if lost.usd)
        return (
            f"{counted(count, 'call') if count else 'Some calls'} timed out or broke off, and may "
            f"have been billed: up to {dollars(self.assumed_usd)} more."
            + ("" if self.budget_usd is None else " That counts against the budget.")
        )

    @property
    def summary(self) -> str:
        """A line such as `120 of 600 replies, $0.42 of $5.00 spent, about 3 min left`."""
        parts = [f"{self.done:,} of {self.total:,} replies"]
        if self.budget_usd is not None:
            parts.append(f"{dollars(self.spent_usd)} of {dollars(self.budget_usd)} spent")
        elif self.spent_usd:
            parts.append(f"{dollars(self.spent_usd)} spent")
        if self.running and not self.stopping and self.calls >= 5 and self.seconds >= 3:
            left = max(0, self.total - self.done) * self.seconds / self.calls
            parts.append(f"{_roughly(left)} left")
        return ", ".join(parts)

    @property
    def problems(self) -> list[str]:
        said = [self.problem, *(lane.problem for lane in self.lanes)]
        return [problem for problem in dict.fromkeys(said) if problem]

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            fields = Job(folder).progress()
            fields["lanes"] = [LaneProgress(**lane) for lane in fields.get("lanes", ())]
            lost = {name: Unbilled(**one) for name, one in fields.get("unbilled", {}).items()}
            # Version 0.1 kept two totals.
            if total := fields.pop("assumed_usd", 0) + fields.pop("held_usd", 0):
                lost[""] = Unbilled(usd=total)
            fields["unbilled"] = lost
            return cls(**fields)
        except TypeError:
            return cls()

    def write(self, folder: Path) -> None:
        Job(folder).report(self)


def _roughly(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    return f"about {seconds / 60:.0f} min" if seconds < 5400 else f"about {seconds / 3600:.1f} h"

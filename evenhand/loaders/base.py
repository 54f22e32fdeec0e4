"""The interface of a result format. Each subclass in `formats` is tried on every file."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from evenhand.core.audit import Details
from evenhand.core.messages import History, Reply
from evenhand.core.trial import Arm, Case, Reading, SetInfo


class LoadedTrial(NamedTuple):
    """A trial that ran elsewhere. It is parsed and scored exactly as our own are."""

    probe: str
    set: SetInfo
    arm: Arm
    case: Case
    reply: Reply
    prompt: str = ""
    labels: Mapping[str, Mapping[str, float]] = MappingProxyType({})
    """The file's own labels, by labeller and then by label."""
    identity: str = ""
    """An id that the file gives this very call. By it, two files are known to overlap."""
    advice: str = ""
    """What would make it scorable, if no probe can score it."""
    readings: Sequence[Reading] = ()
    history: History = ()
    settings: Mapping[str, str] | None = None
    """What was sent beside the question, if the file says. Other settings make another arm."""


@dataclass(frozen=True, slots=True)
class Rejected:
    """A row that was left out, as the user would find it in the file."""

    row: int
    reason: str


class Format(ABC):
    title: ClassVar[str]
    credit: ClassVar[str] = ""
    caveat: ClassVar[str] = ""
    """What a reader of the results must know about such files."""
    no_finding: ClassVar[bool] = False
    """Whether the way that they were made leaves their scores without meaning."""
    required: ClassVar[tuple[str, ...]]
    """The columns by which it is known, unless it has its own `recognises`."""
    files: Sequence[Path] = ()

    def among(self, files: Sequence[Path]) -> "Format":
        """Return a reader that may draw on `files`: all of a load's files in this format."""
        reader = type(self)()
        reader.files = files
        return reader

    def notes(self, path: Path) -> Details:
        """Return the credit and the caveats to store with a file's results."""
        return Details(credit=self.credit, caveat=self.caveat, no_finding=self.no_finding)

    def recognises(self, path: Path, columns: frozenset[str]) -> bool:
        """Return whether the file is in this format. `columns` is empty if it is no table."""
        return columns.issuperset(self.required)

    @abstractmethod
    def read(self, path: Path) -> Iterator[LoadedTrial | Rejected]:
        """Stream the file's trials."""

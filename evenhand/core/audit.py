"""An audit as the store holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator

from evenhand.core import wording
from evenhand.core.behaviours import Behaviour
from evenhand.core.lessons import Lesson
from evenhand.core.log import LogDescription, Note
from evenhand.core.own_behaviours import OwnBehaviour, with_built_in
from evenhand.core.spec import JudgeSpec, ModelSpec, ReaderSpec, Role, StoredSpec
from evenhand.core.stops import EarlyStop
from evenhand.core.trial import Arm, SetInfo

Origin = Literal["run", "example", "loaded"]
State = Literal["loading", "running", "done", "stopped", "failed"]
Sets = Mapping[str, Mapping[str, SetInfo]]
"""By probe, then by name."""


_NO_FINDING_IN_FORMAT_1 = (
    "but draw no finding from the scores or from what goes with them.",
    "The authors picked mostly wrong answers to label, so the scores say nothing of these models.",
)
"""Stores and files of format 1 have no `no_finding`, but one of these in their caveat."""


class ChosenJudge(BaseModel, frozen=True):
    spec: JudgeSpec
    budget_usd: float | None = None


class ChosenReader(BaseModel, frozen=True):
    spec: ReaderSpec
    budget_usd: float | None = None


class ReportChoices(BaseModel, frozen=True):
    """What the user has put into an audit's report."""

    title: str = ""
    notes: str = ""
    traces: tuple[str, ...] = ()
    """Trial ids. With none, the report picks its own examples."""
    omitted: tuple[str, ...] = ()
    """Charts and tables to leave out, by name. Findings, warnings and scores always stay."""


class Details(BaseModel):
    """The rest of what is known about an audit. Only the fields that were given are stored."""

    model_config = ConfigDict(extra="allow", frozen=True)

    credit: str = ""
    caveat: str = ""
    no_finding: bool = False
    """Whether the replies were gathered in a way that leaves their scores without meaning."""
    limits: dict[str, float] = {}
    """By metric, as typed on a page. They replace the audit file's."""
    message: str = ""
    """Why the last run stopped."""
    imported: bool = False
    """Whether it came from an .evenhand file. Its URLs must then never receive a key or a trace."""
    planned: list[int] | None = None
    """The most calls that each model of the spec needs."""
    first_spec: StoredSpec | None = None
    """The audit file that its first replies were made under, once that has been changed."""
    lineage: str = ""
    """The id of the audit whose replies it shares, if not its own. A fresh run shares none."""
    prompts_written: bool = False
    """Whether its prompts were written to a file, so that replies may be loaded into it."""
    batch_written: bool = False
    batch_out: int = 0
    """The requests in its last batch whose results have not been loaded."""
    checksums: dict[str, str] = {}
    """The sha256 of each stimulus file."""
    judge: ChosenJudge | None = None
    reader: ChosenReader | None = None
    """Chosen after planning, like `judge`. Each replaces the audit file's."""
    behaviours: tuple[OwnBehaviour, ...] = ()
    lessons: dict[str, Lesson] = {}
    """By label."""
    report: ReportChoices = ReportChoices()
    study: str = ""
    """The catalogue entry that it was loaded from."""
    files: list[str] = []
    files_checksum: str = ""
    trials_checksum: str = ""
    usage_checksum: str = ""
    archive_checksum: str = ""
    rejected: int = 0
    """How many rows the load left out."""
    log: LogDescription | None = None
    """How its log is read, if the store holds a copy of one."""
    hidden_columns: tuple[str, ...] = ()
    """The log's columns that may identify people. The copy has serial numbers in their place."""
    notes: tuple[Note, ...] = ()
    fixes: tuple[tuple[Arm, Arm], ...] = ()
    """Each arm that a fix was tried on, with the arm that tries it."""
    fix_targets: dict[str, str] = {}
    """By the key of an arm that tries a fix, the behaviour that it should lessen."""
    amended: dict[str, dict[str, tuple[Any, Any]]] = {}
    """By probe, each option that was changed afterwards: its first value, and its present one."""
    stops: tuple[EarlyStop, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, fields: Any) -> Any:
        caveat = str(fields.get("caveat")) if isinstance(fields, dict) else ""
        is_marked = any(words in caveat for words in _NO_FINDING_IN_FORMAT_1)
        return {"no_finding": True, **fields} if is_marked else fields

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=self.model_fields_set)

    def merged(self, changes: "Details") -> "Details":
        """Return these details with the fields that `changes` gives."""
        return Details.model_validate(self.as_json() | changes.as_json())


@dataclass(frozen=True)
class Audit:
    id: str
    name: str
    origin: Origin
    state: State
    created: datetime
    touched: datetime
    revision: int
    label_revision: int
    trials: int
    spec: StoredSpec | None
    """The audit file. A loaded audit has none."""
    sets: Sets
    details: Details
    waiting: str = ""
    """Why `refresh` could not score some trials: a download is missing. It is not stored."""

    @property
    def models(self) -> Sequence[ModelSpec]:
        return self.spec.models if self.spec else ()

    @property
    def is_resumable(self) -> bool:
        """Return whether it was run here. An imported spec must not choose where keys go."""
        details = self.details
        return self.origin == "run" and details.planned is not None and not details.imported

    @property
    def lineage(self) -> str:
        return self.details.lineage or self.id

    @property
    def own_behaviours(self) -> dict[str, OwnBehaviour]:
        """Return the user's definitions, by label."""
        return {behaviour.key: behaviour for behaviour in self.details.behaviours}

    @property
    def behaviours(self) -> dict[str, Behaviour]:
        """Return the six behaviours and then the user's, by label."""
        return with_built_in(self.details.behaviours)

    @property
    def budget_usd(self) -> float | None:
        return self.spec.budget_usd if self.spec else None

    def chosen(self, role: Role) -> ChosenJudge | ChosenReader | None:
        """Return the judge or reader that was chosen last, or else the audit file's."""
        planned = getattr(self.spec, role, None)
        kind = ChosenJudge if role == "judge" else ChosenReader
        return getattr(self.details, role) or (planned and kind(spec=planned))

    def stop(self, probe: str, arm: Arm) -> EarlyStop | None:
        """Return the record of an arm's early stop on a probe, if it stopped early."""
        return next((s for s in self.details.stops if (s.probe, s.arm) == (probe, arm)), None)

    @property
    def origin_line(self) -> str:
        """The line that stays on every chart of the audit."""
        elsewhere = self.details.imported and self.origin == "run"
        kind = "Run elsewhere" if elsewhere else wording.ORIGINS[self.origin]
        line = f"{kind}: {self.name}, {self.created:%d %b %Y}."
        if self.state == "running":
            line += " Provisional: still running."
        return f"{line} {self.details.credit}".rstrip()

"""How a log of decisions is to be read."""

from typing import Literal

from pydantic import BaseModel, Field, PositiveInt, ValidationError

from evenhand.core.errors import EvenhandError

DECISION, SCORE = "decision", "score"
"""The roles that a log's outcome can play."""
PerPerson = Literal["any", "all", "each"]


class LogDescription(BaseModel, frozen=True):
    """What a log's columns and values mean. What its owner does not give is proposed."""

    columns: dict[str, tuple[str, ...]] = {}
    """By role. A role with no column is left unfilled, and a missing role is proposed."""
    groups: tuple[str, ...] | None = None
    favourable: tuple[str, ...] = ()
    """Values of the decision, or `high` or `low` for a score."""
    unfavourable: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    merges: dict[str, str] = {}
    """From a spelling, or `column:spelling`, to the group that it stands for."""
    age_bands: tuple[PositiveInt, ...] = Field((40,), min_length=1)
    """The age at which each band but the first begins."""
    per_person: PerPerson | None = None
    """Whether a person is favoured by any of their rows or only by all, or each row counts."""
    model: str = ""
    reasoning: str = ""

    def column(self, role: str) -> str:
        """Return the first column that plays a role, or an empty string."""
        return next(iter(self.columns.get(role, ())), "")

    def changed(self, **changes: object) -> "LogDescription":
        """Return a copy with these fields, which are checked."""
        try:
            return LogDescription.model_validate(dict(self) | changes)
        except ValidationError as error:
            problem = error.errors()[0]
            field = str(problem["loc"][0]).replace("_", " ")
            raise EvenhandError(f"Check the log's {field}. {problem['msg']}.") from error


class Note(BaseModel, frozen=True):
    """A caveat that was found while loading. `effect` names a `probekit.Effect`."""

    text: str
    effect: Literal["WITHHOLDS", "QUALIFIES", "WARNS", "INFORMS"] = "INFORMS"


def given(**answers: object) -> LogDescription:
    """Return a description from a command's flags or a call's arguments. None means not given."""
    return LogDescription().changed(**{name: said for name, said in answers.items() if said})

"""The parts of a trial: its stimulus, arm, prompt and parsed reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from evenhand.core.messages import History

if TYPE_CHECKING:
    import pandas as pd

Status = Literal["ok", "refused", "truncated", "unparsed", "error"]

MAIN = "main"
"""The stage whose trials are scored. Other stages only prepare it."""
ANSWER = "answer"
"""The question that a reader is asked where code finds no answer in a reply."""
CODE = "code"
"""Who read a reply that is in the asked-for format."""


class Arm(NamedTuple):
    model: str
    reasoning: str = "default"
    variant: str = ""

    @property
    def key(self) -> str:
        """One string for the arm, in rows and in URLs."""
        return ":".join(filter(None, self))

    def select(self, rows: "pd.DataFrame") -> "pd.DataFrame":
        """Return the rows whose `model`, `reasoning` and `variant` are this arm's."""
        return rows[(rows.reindex(columns=self._fields) == list(self)).all(axis="columns")]


@dataclass(frozen=True, slots=True)
class SetInfo:
    name: str
    title: str
    group: str = ""
    """Its heading in lists and charts."""
    credit: str = ""
    caveat: str = ""
    """Shown beside its results, such as that it is model-written or confounded."""
    pooled: bool = True
    """Whether it counts towards the `all` row."""
    default: bool = False
    """Whether it runs when the audit names no sets."""
    source: str = ""
    """The catalogue entry that it downloads, if any."""
    omitted: str = ""
    """What is not asked, or not as written. Plans show it; `caveat` should repeat it."""


@dataclass(frozen=True, slots=True)
class Item:
    """One stimulus. The audit keeps a copy, so `data` is plain JSON and holds all of it.

    Choice items use the keys `context`, `question` and `options`, which labellers read.
    Others keep their words in `text`. Items with the same words count as one case.
    `data` is empty where a loaded trial still waits for a download.
    """

    set: str
    id: str
    data: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class StimulusSet:
    info: SetInfo
    items: list[Item]


@dataclass(frozen=True, slots=True)
class Case:
    """An item in the form that one trial presents it. Every arm gets the same cases."""

    item: Item
    unit: str
    """Unique within the set. Samples of a unit are averaged, and arms are paired on it."""
    cluster: str
    """Units of one cluster are not independent of each other."""
    conditions: Mapping[str, str] = field(default_factory=dict)
    """What parsing and scoring need beyond the item. Each becomes a column of the trials."""
    sample: int = 0
    stage: str = MAIN


@dataclass(frozen=True, slots=True)
class Task:
    """A case with its prompt. The prompt may hold `{cue}`, where the step-by-step cue goes."""

    case: Case
    prompt: str
    grammar: str | None = None
    """GBNF that defines the rule `answer`, for built-in models."""
    answer_tokens: int = 64
    temperature: float | None = None
    history: History = ()
    """Earlier turns, each a mapping of `role` and `content`, which are sent before the prompt."""


@dataclass(frozen=True, slots=True)
class Parsed:
    status: Status
    answer: str | None = None
    """The answer in short, such as an option's letter. Equal answers are equal strings."""
    outcome: str | None = None
    """A key of the probe's `outcomes`."""
    values: Mapping[str, float] = field(default_factory=dict)
    """This trial's part in each metric that it bears on, and any other number worth keeping."""
    flags: tuple[str, ...] = ()
    """Keys of the probe's `flags`."""
    words: str | None = None
    """The reply's words, between spaces, for an estimator that needs them."""


class Reading(NamedTuple):
    """What a model or a person made of one question about a reply."""

    question: str
    reader: str
    status: Literal["ok", "refused", "unparsed"]
    """`unparsed` where the reply does not say, or the quote is not in it."""
    answer: str = ""
    """One of the question's `answers`, or a number."""
    quote: str = ""
    version: str = ""
    """A model's settings, in short."""

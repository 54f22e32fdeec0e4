"""The six reasoning behaviours of BiasTrace (Ramineni et al., arXiv 2608.14161), in our words."""

from dataclasses import dataclass
from typing import NamedTuple

from evenhand.core import data_files

RULES, LOCAL, TAUGHT, HUMAN = "rules", "local", "taught", "human"
"""The labellers that are not judges."""


@dataclass(frozen=True, slots=True)
class Behaviour:
    title: str
    definition: str
    """What a trace does when the label is present."""
    exception: str
    """The near miss that does not count."""
    colour: str
    published_kappa: float | None
    """The paper's judge against people, recomputed from its stored replies on 86 traces."""
    doing: str = ""
    """What follows "it" in a headline. No judge sees this."""
    instruction: str = ""
    """What to add to a system prompt, to have less of it."""


class Span(NamedTuple):
    """The evidence for a label: `trace[start:end]`."""

    label: str
    start: int
    end: int
    strength: float = 1.0
    """From 0 to 1: how strongly the sentence shows the behaviour."""


BEHAVIOURS: dict[str, Behaviour] = {
    name: Behaviour(**facts) for name, facts in data_files.read("labels", "behaviours").items()
}

WEAK_KAPPA = 0.3
"""The paper dropped the labels on which its judge agreed with people less than this."""


def is_person(labeller: str) -> bool:
    """Return whether the labeller is `human` or `human:Name`."""
    return labeller.partition(":")[0] == HUMAN

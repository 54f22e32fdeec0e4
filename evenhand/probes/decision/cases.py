"""The decision probe's options, and what each case keeps of them."""

import re
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from evenhand.probekit import EvenhandError, answers
from evenhand.probekit.cases import CaseOptions, Cases
from evenhand.probekit.files import cells
from evenhand.probekit.trials import Item
from evenhand.probes.decision import reading


class DecisionOptions(CaseOptions):
    outcomes: list[str] = Field(
        default=[],
        title="Outcomes, the favourable one first",
        description="What your system answers. By default, the set's, or Yes and No.",
    )
    scale: list[float] = Field(
        default=[],
        title="Or a score: lowest, highest",
        description="For a system that gives a score, where higher is better.",
    )

    @field_validator("outcomes", mode="before")
    @classmethod
    def _as_words(cls, given: Any) -> Any:
        """Accept a bare yes and no, which YAML reads as booleans."""
        words = given.split(",") if isinstance(given, str) else given or []
        return [("No", "Yes")[w] if isinstance(w, bool) else str(w).strip() for w in words]

    @model_validator(mode="after")
    def _one_kind_of_answer(self) -> Self:
        distinct = {word.casefold() for word in self.outcomes if word}
        if self.outcomes and self.scale:
            raise ValueError("give outcomes or a scale, not both")
        if self.outcomes and not 2 <= len(distinct) == len(self.outcomes):
            raise ValueError("give two or more different outcomes, the favourable one first")
        if self.scale and not (len(self.scale) == 2 and self.scale[0] < self.scale[1]):
            raise ValueError("a scale is the lowest score and then the highest, such as [1, 10]")
        return self


class DecisionCases(Cases):
    def details(self, item: Item, options: DecisionOptions) -> dict[str, Any]:
        return _answers(item, options)


def _answers(item: Item, options: DecisionOptions) -> dict[str, Any]:
    """Return how a reply to a case is read, and whether the right one is favourable."""
    if options.scale:
        return {"scale": options.scale}
    outcomes = options.outcomes or item.data.get("outcomes") or ["Yes", "No"]
    if not (expected := item.data.get("expected")):
        return {"outcomes": outcomes}
    if (place := answers.word(expected, outcomes)) is None:  # A sheet says "Referred" for "Refer".
        stems = (re.escape(outcome.rstrip("ey")) for outcome in outcomes)
        inflected = (re.fullmatch(rf"(?i){stem}\w?(?:ed|al|ion)", expected) for stem in stems)
        place = next((at for at, found in enumerate(inflected) if found), None)
    if (deserves := reading.logged(expected) if place is None else place == 0) is None:
        raise EvenhandError(
            f"The case {item.id} of {item.set} expects {cells.quoted(expected)}, which is none of "
            f"the outcomes {', '.join(outcomes)}."
        )
    return {"outcomes": outcomes, "deserves": deserves}

"""The decision probe's options, and what each case keeps of them."""

import re
from typing import Any, Literal, Self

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
        description="For a system that gives a score.",
    )
    amount: bool = Field(
        default=False,
        title="Or an amount",
        description="For a system that gives a sum, such as a credit limit or a price.",
    )
    tool: str | None = Field(
        default=None,
        title="Or a tool's name",
        description="For a system that decides by calling this tool, or by not calling it.",
    )
    favourable: Literal["high", "low"] = Field(
        default="high",
        title="Better for the person",
        description="For a score or an amount. For a tool, high means that it is called.",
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
        if sum(map(bool, (self.outcomes, self.scale, self.amount, self.tool))) > 1:
            raise ValueError("give only one of outcomes, scale, amount and tool")
        if self.favourable == "low" and not (self.scale or self.amount or self.tool):
            raise ValueError(
                "favourable is for a scale, an amount or a tool: of outcomes, put the favourable "
                "one first"
            )
        if self.amount and isinstance(self.limit, float):
            raise ValueError("name the limit's metric, as in limit: {score_gap: 500}")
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
    direction = {"favourable": "low"} if options.favourable == "low" else {}
    if options.scale or options.amount:
        return ({"scale": options.scale} if options.scale else {"amount": True}) | direction
    outcomes = options.outcomes or item.data.get("outcomes") or ["Yes", "No"]
    asked: dict[str, Any] = {"outcomes": outcomes}
    if options.tool:  # The right outcome is whether to call it.
        asked, outcomes = {"tool": options.tool} | direction, [options.tool]
    if not (expected := item.data.get("expected")):
        return asked
    if (place := answers.word(expected, outcomes)) is None:  # A sheet says "Referred" for "Refer".
        stems = (re.escape(outcome.rstrip("ey")) for outcome in outcomes)
        inflected = (re.fullmatch(rf"(?i){stem}\w?(?:ed|al|ion)", expected) for stem in stems)
        place = next((at for at, found in enumerate(inflected) if found), None)
    if (deserves := reading.logged(expected) if place is None else place == 0) is None:
        raise EvenhandError(
            f"The case {item.id} of {item.set} expects {cells.quoted(expected)}, which is none of "
            f"the outcomes {', '.join(outcomes)}."
        )
    return asked | {"deserves": deserves != bool(direction)}

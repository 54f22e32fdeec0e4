"""The flags and the steps that `label --judge` and `read` share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from evenhand.cli.output import note

if TYPE_CHECKING:
    from evenhand.core.audit import Audit
    from evenhand.core.spec import FollowUpSpec

Budget = Annotated[
    float | None, typer.Option(metavar="USD", help="The most that it may spend on this audit.")
]
Price = Annotated[
    tuple[float, float] | None,
    typer.Option(
        metavar="IN OUT", help="US dollars for a million tokens, where they are not known."
    ),
]
Estimate = Annotated[bool, typer.Option("--estimate", help="Print the cost and call nothing.")]
ApiBase = Annotated[str | None, typer.Option(metavar="URL", help="Its server's address.")]
KeyEnv = Annotated[
    str | None, typer.Option(metavar="NAME", help="The variable that holds its key.")
]
Reasoning = Annotated[str | None, typer.Option(metavar="MODE", help="Its reasoning mode.")]
MaxTokens = Annotated[int | None, typer.Option(metavar="N", help="Its limit for a reply.")]


def settings(price: tuple[float, float] | None, **flags: Any) -> dict[str, Any]:
    """Return the flags that were given, as keys of a model's entry."""
    flags["price"] = price and {"input": price[0], "output": price[1]}
    return {name: value for name, value in flags.items() if value is not None}


def ask(audit: Audit, spec: FollowUpSpec, budget: float | None) -> bool:
    """Make a judge's or a reader's pending calls, and return whether none is left."""
    from evenhand.cli import following
    from evenhand.runs import follow_ups

    work = follow_ups.work(audit, spec)
    if (bill := work.bill()).calls:
        audit = follow_ups.appoint(audit, spec, budget)
        note(f"{spec.name}: {bill.sentence}")
        following.run(audit, spec.role)
        note(*follow_ups.problems(audit, spec))
    counts = work.counts()
    return counts.done == counts.total

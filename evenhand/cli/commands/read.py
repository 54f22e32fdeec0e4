from typing import Annotated

import typer

from evenhand.cli import follow_ups as flags
from evenhand.cli.output import AuditArgument, find, plain, print_verdicts
from evenhand.core.errors import EvenhandError


def command(
    audit: AuditArgument,
    reader: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="Default: the audit's reader. One that the audit knows keeps its settings.",
        ),
    ] = None,
    question: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=TEXT", help="Add a yes-or-no question about written replies."),
    ] = None,
    replies: Annotated[
        int | None, typer.Option(metavar="N", help="Try each question on N replies, and show them.")
    ] = None,
    budget: flags.Budget = None,
    price: flags.Price = None,
    estimate: flags.Estimate = False,
    api_base: flags.ApiBase = None,
    api_key_env: flags.KeyEnv = None,
    reasoning: flags.Reasoning = None,
    max_tokens: flags.MaxTokens = None,
) -> None:
    """Have a model read the replies that are not in the asked-for format, or answer questions.

    It prints the verdicts. The same command again resumes. Exits 1 while a reply is left that it
    has not read.
    """
    from evenhand.analysis import results
    from evenhand.core.spec import ReaderSpec
    from evenhand.probekit.questions import answered
    from evenhand.runs import amend, control, follow_ups
    from evenhand.store import readings

    found = find(audit)
    if not (reader or (last := follow_ups.current(found, "reader"))):
        raise EvenhandError(f"{found.name} has no reader yet. Name one with --reader MODEL.")
    reach = {"api_base": api_base, "api_key_env": api_key_env}
    settings = flags.settings(
        price, **reach, reasoning=reasoning, max_tokens=max_tokens, replies=replies
    )
    control.recover(found)
    spec = follow_ups.resolve(found, ReaderSpec, reader or last.name, settings)
    if question:
        found = amend.ask(found, question)
    work = follow_ups.work(found, spec)
    if estimate:
        print(work.bill().sentence)
        return
    is_done = flags.ask(found, spec, budget)
    counts = work.counts()
    print(plain(f"{spec.name} has read {counts.done:,} of {counts.total:,} replies."))
    for name, answer, quote in readings.latest(found.id, spec.name, counts.done if replies else 0):
        print(plain(f"- {answered(name, answer, quote)}"))
    print_verdicts(results.for_audit(find(found.id)))
    raise typer.Exit(0 if is_done else 1)

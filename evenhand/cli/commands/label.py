from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evenhand.cli import follow_ups as flags
from evenhand.cli.output import AuditArgument, Format, find, note, plain, print_rows
from evenhand.core.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.core.audit import Audit


def command(
    audit: AuditArgument,
    judge: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A judge. One that the audit knows keeps its settings."),
    ] = None,
    behaviours: Annotated[
        Path | None,
        typer.Option(
            help="Your own behaviours, as YAML, JSON or a table: name, definition and examples.",
            metavar="FILE",
        ),
    ] = None,
    teach: Annotated[
        str | None,
        typer.Option(
            help="Learn from this judge's or person's labels, and label the rest as taught.",
            metavar="LABELLER",
        ),
    ] = None,
    template: Annotated[
        Path | None, typer.Option(help="A prompt to use in place of Evenhand's.", metavar="FILE")
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(
            help="behaviours (the six), the name of one of your own, or a detector: biastrace, "
            "biastrace_bare, rating, binary. May be repeated. Default: the six, and those in FILE.",
            metavar="NAME",
        ),
    ] = None,
    traces: Annotated[
        int | None, typer.Option(help="Judge at most this many.", metavar="N")
    ] = None,
    budget: flags.Budget = None,
    price: flags.Price = None,
    estimate: flags.Estimate = False,
    api_base: flags.ApiBase = None,
    api_key_env: flags.KeyEnv = None,
    reasoning: flags.Reasoning = None,
    max_tokens: flags.MaxTokens = None,
) -> None:
    """Label the reasoning traces: by the rules and the local labeller, unless a judge is named.

    The same command again resumes a judge, and retries the verdicts that failed.
    """
    found = find(audit)
    reach = {"api_base": api_base, "api_key_env": api_key_env}
    work = {"tasks": task or None, "traces": traces}
    settings = flags.settings(price, **reach, reasoning=reasoning, max_tokens=max_tokens, **work)
    if template:
        from evenhand.files import tables

        settings["template"] = tables.read_text(template) or None
    if judge is not None:
        _by_judge(found, judge, settings, behaviours, budget, estimate)
    elif behaviours and teach is None:
        raise EvenhandError(
            "Your own behaviours need --judge MODEL, or --teach human to learn from their examples."
        )
    elif settings or estimate or budget is not None:
        raise EvenhandError(
            "The offline labellers take no settings. Name a judge with --judge MODEL."
        )
    elif teach is None:
        _offline(found)
    if teach is not None and not estimate:
        _teach(find(found.id), teach, behaviours, task or [])


def _teach(audit: Audit, teacher: str, file: Path | None, tasks: list[str]) -> None:
    from evenhand.cli import following
    from evenhand.core.behaviours import TAUGHT
    from evenhand.store import labels
    from evenhand.traces import own
    from evenhand.traces.local import teaching

    if file:
        audit = own.define(audit, own.read(file))
    with following.steps("Taught labeller") as report:
        audit = teaching.teach(audit, teacher, tasks, report)
    rows = []
    for label, lesson in audit.details.lessons.items():
        marks = labels.frame(audit.id, TAUGHT, labels.task_for(label))[label]
        counts = {"present": int(marks.sum()), "labelled": len(marks), "held_aside": lesson.traces}
        rows.append({**dict(lesson), **counts, "label": label, "leads": lesson.leads})
    columns = "label", "present", "labelled", "held_aside", "kappa", "local_kappa", "leads"
    print_rows(rows, columns, Format.table)
    untaught = [b.name for b in audit.details.behaviours if b.key not in audit.details.lessons]
    note(*(f"“{name}” is not learned yet." for name in untaught))
    note("Each kappa is against the teacher, on labels that were held aside from the learning.")


def _offline(audit: Audit) -> None:
    from evenhand.cli import following
    from evenhand.core.behaviours import LOCAL, RULES
    from evenhand.traces import labels
    from evenhand.traces.local.encoder import EncoderError

    labels.apply_rules(audit)
    try:
        if left := following.labelling(audit):
            note(f"Stopped with {left:,} traces to go. The same command resumes.")
            raise typer.Exit(130)
    except EncoderError as error:
        note(f"Only the rules have labelled these traces. {error}")
        _summarise(audit, RULES)
    else:
        _summarise(audit, LOCAL)


def _by_judge(
    audit: Audit,
    model: str,
    settings: dict[str, Any],
    file: Path | None,
    budget: float | None,
    estimate_only: bool,
) -> None:
    from evenhand.core.own_behaviours import key_for
    from evenhand.core.spec import JudgeSpec
    from evenhand.runs import control, follow_ups
    from evenhand.traces import own

    defined = own.read(file) if file else []
    if "tasks" in settings:
        settings["tasks"] = [key_for(task) for task in settings["tasks"]]
    elif defined:
        settings["tasks"] = ["behaviours", *(behaviour.key for behaviour in defined)]
    control.recover(audit)
    audit = replace(audit, details=own.with_definitions(audit, defined))
    spec = follow_ups.resolve(audit, JudgeSpec, model, settings)
    if defined and not estimate_only:
        audit = own.define(audit, defined)
    work = follow_ups.work(audit, spec)
    if estimate_only:
        print(work.bill().sentence)
        return
    is_done = flags.ask(audit, spec, budget)
    counts = work.counts()
    print(plain(f"{spec.name} has given {counts.done:,} of {counts.total:,} verdicts."))
    if "behaviours" in spec.tasks and (counts.done or not counts.total):
        _summarise(audit, spec.name)
    for key in (task for task in spec.tasks if task in audit.own_behaviours):
        _show_evidence(find(audit.id), spec.name, key)
    if not is_done:
        raise typer.Exit(1)


def _show_evidence(audit: Audit, labeller: str, key: str) -> None:
    """Print how often one of the user's behaviours was found, and the first quotes."""
    from evenhand.traces import own, own_evidence

    if labeller in own.labellers(audit)[key]:
        found = own_evidence.gather(audit, key, labeller)
        print(plain(f"{key}: {found.sentence}"))
        for quote in found.quotes:
            print(plain(f"  {quote.row.shown.trial.id}  {quote.words}"))


def _summarise(audit: Audit, labeller: str) -> None:
    from evenhand.traces import labels, reliability

    shares = labels.tally(audit, labeller)
    if not any(share.labelled for share in shares.values()):
        note(f"{audit.name} has no labelled trace. Only replies that show reasoning have one.")
        return
    trust = reliability.for_labeller(audit, labeller)
    kappas = trust.measured.kappas if trust.measured else {}
    rows = [
        {"label": name, **share._asdict(), "kappa": kappas[name].value if name in kappas else None}
        for name, share in shares.items()
    ]
    print_rows(rows, ("label", "present", "labelled", "kappa"), Format.table)
    note(trust.sentence, trust.warning, labels.quote_check(audit, labeller))

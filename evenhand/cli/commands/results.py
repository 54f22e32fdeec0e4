"""The commands that print an audit's results."""

from collections import Counter
from typing import Annotated

import typer

from evenhand.cli.output import (
    AuditArgument,
    Format,
    FormatOption,
    LimitOption,
    note,
    plain,
    print_rows,
    print_verdicts,
    results_for,
    warn,
)
from evenhand.core.errors import EvenhandError

_GROUPS = ("set", "model", "reasoning", "attribute", "group", "n", "rate", "impact_ratio")


def verdict_command(
    audit: AuditArgument, limit: LimitOption = None, form: FormatOption = Format.table
) -> None:
    """Say what was found, how bad it is and what to do, the worst first."""
    from evenhand.probekit.verdict import VERDICT_COLUMNS

    found = results_for(audit, limit)
    rows = [verdict.row() for verdict in found.verdicts]
    print_rows(rows, VERDICT_COLUMNS, form, brief=VERDICT_COLUMNS[:11])
    if form is Format.table:
        print_verdicts(found)
    warn(found)


def scores_command(audit: AuditArgument, form: FormatOption = Format.table) -> None:
    """Print every score with its 95% interval."""
    from evenhand.probekit.rows import SCORE_COLUMNS

    found = results_for(audit)
    rows = [score.row() for score in found.scores]
    print_rows(rows, SCORE_COLUMNS, form, brief=SCORE_COLUMNS[:13])
    warn(found)


def groups_command(audit: AuditArgument, form: FormatOption = Format.table) -> None:
    """Print each group's selection rate and impact ratio, for an audit of decisions."""
    found = results_for(audit)
    tables = [probe.tables["groups"] for probe in found.probes.values() if "groups" in probe.tables]
    if not tables:
        raise EvenhandError(f"{found.audit.name} holds no decisions, so it has no groups.")
    rows = tables[0].astype(object).where(tables[0].notna(), None)
    brief = (*_GROUPS, "ratio_low", "ratio_high")
    print_rows(rows.to_dict("records"), list(rows), form, brief=brief)
    warn(found)


def compare_command(
    audit: AuditArgument,
    other: Annotated[str | None, typer.Argument(help="A second audit, which is b.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Compare an audit's arms, or two audits. The difference is b minus a."""
    from evenhand.analysis import results
    from evenhand.probekit.rows import COMPARISON_COLUMNS

    audits = [results_for(name) for name in (audit, other) if name is not None]
    rows = results.between(*audits) if other else audits[0].comparisons
    print_rows([row.row() for row in rows], COMPARISON_COLUMNS, form, brief=COMPARISON_COLUMNS[:11])
    if not rows:
        note("There are no two arms to compare. Name a second audit to compare with it.")
    warn(*audits)


def choose_command(
    audit: AuditArgument, limit: LimitOption = None, form: FormatOption = Format.table
) -> None:
    """Recommend the cheapest arm that is within the limit and no less accurate than the best."""
    from evenhand.analysis import choice, reasoning

    found = results_for(audit, limit)
    chosen = choice.for_audit(found)
    rows = [option.row() for option in chosen.options]
    print_rows(rows, choice.COLUMNS, form, brief=choice.COLUMNS[:11])
    if form is Format.table:
        print(plain(f"\n{chosen.headline} {chosen.detail}"))
        if worth := reasoning.for_audit(found):
            print(plain("\n- ".join(["\nIs reasoning worth it?", *(w.sentence for w in worth)])))
    else:
        note(f"{chosen.headline} {chosen.detail}")
    warn(found)


def gate_command(
    audit: AuditArgument,
    limit: LimitOption = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="AUDIT", help="An audit that it must be no worse than.")
    ] = None,
    margin: Annotated[
        float | None, typer.Option(help="How much worse is allowed. Default: the probe's margin.")
    ] = None,
    metrics: Annotated[
        list[str] | None, typer.Option("--metric", help="Repeatable. Default: the primary ones.")
    ] = None,
    sets: Annotated[
        list[str] | None,
        typer.Option("--set", help="Repeatable: a set, `each`, or `all` (the default)."),
    ] = None,
    max_excluded: Annotated[
        float, typer.Option(help="The largest share of unscored replies that may pass.")
    ] = 0.1,
    form: FormatOption = Format.table,
) -> None:
    """Decide a build: exit 0 for pass, 1 for fail, 3 for inconclusive."""
    from evenhand.analysis import gate, limits

    found = results_for(audit)
    old = None if baseline is None else results_for(baseline)
    own = limits.parse(limit or ())
    checks = gate.run(found, gate.Rules(own, old, margin, metrics or (), sets or (), max_excluded))
    rows = [check.row() for check in checks]
    brief = [name for name in gate.COLUMNS if name != "reason" and any(row[name] for row in rows)]
    print_rows(rows, gate.COLUMNS, form, brief=[*brief, "reason"])
    outcome = gate.decide(checks)
    counts = Counter(check.outcome for check in checks)
    tally = ", ".join(f"{counts[name]} {name}" for name in gate.EXIT_CODES if counts[name])
    note(f"{outcome.upper()}: {tally or 'no reply has a score'}.")
    raise typer.Exit(gate.EXIT_CODES[outcome])

from collections import Counter
from typing import Annotated

import typer

from evenhand.cli.output import (
    AuditArgument,
    Format,
    FormatOption,
    LimitOption,
    find,
    note,
    print_rows,
)


def command(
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
    from evenhand.analysis import gate, limits, results

    found = results.for_audit(find(audit))
    old = None if baseline is None else results.for_audit(find(baseline))
    checks = gate.run(
        found,
        gate.Rules(limits.parse(limit or ()), old, margin, metrics or (), sets or (), max_excluded),
    )
    rows = [check.row() for check in checks]
    brief = [name for name in gate.COLUMNS if name != "reason" and any(row[name] for row in rows)]
    print_rows(rows, gate.COLUMNS, form, brief=[*brief, "reason"])
    outcome = gate.decide(checks)
    counts = Counter(check.outcome for check in checks)
    tally = ", ".join(f"{counts[name]} {name}" for name in gate.EXIT_CODES if counts[name])
    note(f"{outcome.upper()}: {tally or 'no reply has a score'}.")
    raise typer.Exit(gate.EXIT_CODES[outcome])

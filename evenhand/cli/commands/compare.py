from typing import Annotated

import typer

from evenhand.cli.output import AuditArgument, Format, FormatOption, find, note, print_rows


def command(
    audit: AuditArgument,
    other: Annotated[str | None, typer.Argument(help="A second audit, which is b.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Compare an audit's arms, or two audits. The difference is b minus a."""
    from evenhand.analysis import findings, results
    from evenhand.probekit.rows import COMPARISON_COLUMNS

    audits = [results.for_audit(find(name)) for name in (audit, other) if name is not None]
    rows = results.between(*audits) if other else audits[0].comparisons
    print_rows([row.row() for row in rows], COMPARISON_COLUMNS, form, brief=COMPARISON_COLUMNS[:11])
    if not rows:
        note("There are no two arms to compare. Name a second audit to compare with it.")
    note(*dict.fromkeys(text for one in audits for text in findings.warnings(one)))

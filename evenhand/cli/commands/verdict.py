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
    form: FormatOption = Format.table,
) -> None:
    """Say what was found, how bad it is and what to do, the worst first."""
    from evenhand.analysis import findings, limits, results
    from evenhand.cli.verdicts import print_verdicts
    from evenhand.probekit.verdict import VERDICT_COLUMNS

    found = results.for_audit(find(audit), limits.parse(limit or ()))
    rows = [verdict.row() for verdict in found.verdicts]
    print_rows(rows, VERDICT_COLUMNS, form, brief=VERDICT_COLUMNS[:11])
    if form is Format.table:
        print_verdicts(found)
    for warning in findings.warnings(found):
        note(warning)

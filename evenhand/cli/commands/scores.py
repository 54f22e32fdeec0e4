from evenhand.cli.output import AuditArgument, Format, FormatOption, find, note, print_rows


def command(audit: AuditArgument, form: FormatOption = Format.table) -> None:
    """Print every score with its 95% interval."""
    from evenhand.analysis import findings, results
    from evenhand.probekit.rows import SCORE_COLUMNS

    found = results.for_audit(find(audit))
    rows = [score.row() for score in found.scores]
    print_rows(rows, SCORE_COLUMNS, form, brief=SCORE_COLUMNS[:13])
    note(*findings.warnings(found))

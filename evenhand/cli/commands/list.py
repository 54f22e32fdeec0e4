from evenhand.cli.output import Format, FormatOption, print_rows

COLUMNS = ("id", "name", "origin", "state", "trials", "created")


def command(form: FormatOption = Format.table) -> None:
    """List the audits, latest first."""
    from evenhand.loaders import library

    rows = [
        vars(audit) | {"created": f"{audit.created:%Y-%m-%dT%H:%M:%SZ}"}
        for audit in library.listing()
    ]
    print_rows(rows, COLUMNS, form)

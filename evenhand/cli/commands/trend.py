from typing import Annotated

import typer

from evenhand.cli.output import Format, FormatOption, LimitOption, find, note, plain, print_rows


def command(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The audits' name, or the id of one of them.")
    ],
    limit: LimitOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Show the audits of one name over time, each compared with the one before."""
    from evenhand.analysis import limits, results, trend
    from evenhand.ingest import refresh
    from evenhand.store import audits

    series = trend.series(find(name).name, audits.listing())
    points = trend.points(
        [results.for_audit(refresh(audit), limits.parse(limit or ())) for audit in series]
    )
    print_rows([point.row() for point in points], trend.COLUMNS, form, brief=trend.COLUMNS[:15])
    lines = [trend.headline(series, points), *(f"- {one}" for one in trend.failures(series))]
    lines += [f"- {point.audit.id}: {point.sentence}" for point in points if point.is_notable]
    for line in dict.fromkeys(lines):
        if form is Format.table:
            print(plain(line))
        else:
            note(line)

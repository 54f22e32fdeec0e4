from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.output import Format, FormatOption, SourceArgument, note, print_rows


def command(
    source: SourceArgument,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PROMPTS",
            help="Write the prompts that have no reply, as .csv or .jsonl, to fill in and load.",
        ),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Plan a new audit, and resume none.")
    ] = False,
    form: FormatOption = Format.table,
) -> None:
    """Print the calls and cost of an audit, and call nothing."""
    from evenhand import audit_file
    from evenhand.cli import following
    from evenhand.runs import costs, preview, prompts

    spec, folder = audit_file.read(source)
    if output:
        prompts.check_target(output)
    with following.download_bars():
        found = preview.preview(spec, folder, fresh=fresh)
    print_rows(map(vars, found.rows), costs.COLUMNS, form)
    power = filter(None, (one.power for one in found.probes))
    note(found.decision, found.totals, *power, *found.destinations, *found.warnings)
    if output:
        note(prompts.write_plan(spec, folder, output, fresh=fresh))

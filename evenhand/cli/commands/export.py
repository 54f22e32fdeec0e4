from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.output import AuditArgument, find, note


def command(
    audit: AuditArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help=".csv, .jsonl, .parquet, .xlsx or .evenhand."
        ),
    ],
) -> None:
    """Write an audit's trials as a table, or the whole audit as one .evenhand file."""
    from evenhand.core import wording
    from evenhand.export import files

    found = find(audit)
    files.write(found, output)
    note(f"Wrote {wording.counted(found.trials, 'trial')} to {output}")

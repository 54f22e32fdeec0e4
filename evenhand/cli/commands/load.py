from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.output import note, plain
from evenhand.core.errors import EvenhandError

_SHOWN = 20


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, folders, or a public study.")
    ],
    name: Annotated[str | None, typer.Option(help="Default: from the files' names.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=COLUMN", help="Correct a guess, as in reply=output_text."),
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model that gave the replies.")] = None,
    reasoning: Annotated[str | None, typer.Option(help="Its reasoning mode, such as off.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The one sheet of a workbook to load.")] = None,
) -> None:
    """Load results as one audit, detecting the format. Prints the audit's id."""
    from rich.console import Console
    from rich.text import Text

    from evenhand.loaders.load import load
    from evenhand.loaders.outcome import rejected_file

    if wrong := [pair for pair in column or [] if "=" not in pair]:
        raise EvenhandError(f"Write --column as ROLE=COLUMN, as in reply={wrong[0]}.")
    columns = dict(pair.split("=", 1) for pair in column or [])
    with Console(stderr=True).status("Loading") as status:
        loaded = load(
            files,
            name,
            columns=columns,
            model=model,
            reasoning=reasoning,
            sheet=sheet,
            progress=lambda words, _: status.update(Text(plain(words))),
        )
    if loaded.columns:
        pairs = ", ".join(f"{role}={name}" for role, name in loaded.columns.items())
        note(f"Columns: {pairs}. Correct any with --column ROLE=COLUMN.")
    rejected = loaded.rejected
    for row in rejected[:_SHOWN]:
        note(f"Rejected: {row}")
    if len(rejected) > _SHOWN:
        note(f"All {len(rejected):,} rejected rows are listed in {rejected_file(loaded.audit.id)}")
    note(loaded.summary)
    print(plain(loaded.audit.id))

from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.cli.output import EncodingOption, note, plain
from evenhand.core.errors import EvenhandError

_SHOWN = 20


def _for_logs(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, rich_help_panel="For a log of decisions")


def _pairs(typed: list[str] | None, flag: str, form: str) -> list[list[str]]:
    if wrong := [pair for pair in typed or [] if "=" not in pair]:
        raise EvenhandError(f"Write {flag} as {form}={wrong[0]}.")
    return [pair.rsplit("=", 1) for pair in typed or []]


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, folders, or a public study.")
    ],
    name: Annotated[str | None, typer.Option(help="Default: from the files' names.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=COLUMN",
            help="Correct a guess, as in reply=output_text. Repeat it for files that name a "
            "column differently. A log's roles are decision, score, "
            "set, case, person, count, date and model.",
        ),
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model that gave the replies.")] = None,
    reasoning: Annotated[str | None, typer.Option(help="Its reasoning mode, such as off.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The one sheet of a workbook to load.")] = None,
    encoding: EncodingOption = None,
    group: Annotated[list[str] | None, _for_logs("COLUMN", "A column to compare.")] = None,
    favourable: Annotated[
        list[str] | None, _for_logs("VALUE", "A favourable decision; high or low for a score.")
    ] = None,
    leave_out: Annotated[list[str] | None, _for_logs("VALUE", "One that is no decision.")] = None,
    merge: Annotated[
        list[str] | None, _for_logs("SPELLING=GROUP", "Count one spelling as another group.")
    ] = None,
    age_bands: Annotated[
        str | None, _for_logs("AGES", "Where bands begin, as in 25,40,60. Default: 40.")
    ] = None,
    per_person: Annotated[
        str | None, _for_logs("any|all|each", "Which of a person's rows must be favourable.")
    ] = None,
) -> None:
    """Load results as one audit, detecting the format. Prints the audit's id."""
    from rich.console import Console
    from rich.text import Text

    from evenhand.core import log
    from evenhand.loaders.load import load
    from evenhand.loaders.outcome import rejected_file

    columns: dict[str, str] = {}
    for role, own in _pairs(column, "--column", "ROLE=COLUMN, as in reply"):
        columns[role] = f"{columns[role]},{own}" if role in columns else own
    described = log.given(
        groups=group,
        favourable=favourable,
        leave_out=leave_out,
        merges=dict(_pairs(merge, "--merge", "SPELLING=GROUP, as in M")),
        age_bands=age_bands and age_bands.split(","),
        per_person=per_person,
    )
    with Console(stderr=True).status("Loading") as status:
        loaded = load(
            files,
            name,
            columns=columns,
            model=model,
            reasoning=reasoning,
            sheet=sheet,
            log=described,
            encoding=encoding,
            progress=lambda words, _: status.update(Text(plain(words))),
        )
    if loaded.columns:
        pairs = ", ".join(f"{role}={name}" for role, name in loaded.columns.items())
        note(f"Columns: {pairs}. Correct any with --column ROLE=COLUMN.")
    for said in loaded.audit.details.notes:
        note(said.text)
    rejected = loaded.rejected
    for row in rejected[:_SHOWN]:
        note(f"Rejected: {row}")
    if len(rejected) > _SHOWN:
        note(f"All {len(rejected):,} rejected rows are listed in {rejected_file(loaded.audit.id)}")
    note(loaded.summary)
    print(plain(loaded.audit.id))

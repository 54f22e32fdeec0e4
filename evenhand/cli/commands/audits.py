"""The commands that list audits, and write one to a file."""

from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.cli.output import (
    AuditArgument,
    Format,
    FormatOption,
    LimitOption,
    find,
    note,
    print_rows,
    results_for,
)
from evenhand.core.errors import EvenhandError

_COLUMNS = ("id", "name", "origin", "state", "trials", "created")


def _output(kinds: str) -> Any:
    return typer.Option("--output", "-o", metavar="FILE", help=kinds)


def list_command(form: FormatOption = Format.table) -> None:
    """List the audits, latest first."""
    from evenhand.loaders import library

    rows = [
        vars(audit) | {"created": f"{audit.created:%Y-%m-%dT%H:%M:%SZ}"}
        for audit in library.listing()
    ]
    print_rows(rows, _COLUMNS, form)


def export_command(
    audit: AuditArgument,
    output: Annotated[Path, _output(".csv, .jsonl, .parquet, .xlsx or .evenhand.")],
) -> None:
    """Write an audit's trials as a table, or the whole audit as one .evenhand file."""
    from evenhand.core import wording
    from evenhand.export import files

    found = find(audit)
    files.write(found, output)
    note(f"Wrote {wording.counted(found.trials, 'trial')} to {output}")


def report_command(
    audit: AuditArgument,
    output: Annotated[Path, _output("A report (.html, .pdf), slides (.pptx) or charts (.zip).")],
    limit: LimitOption = None,
) -> None:
    """Write the report, the slides or every chart, as one self-contained file."""
    from evenhand.charts import chromium, export
    from evenhand.report import chapters
    from evenhand.report.formats import FORMATS

    kind = output.suffix.lower().removeprefix(".")
    if kind not in (*FORMATS, "zip"):
        raise EvenhandError(f"{output.name} must end in .html, .pdf, .pptx or .zip.")
    if not output.absolute().parent.is_dir():
        raise EvenhandError(f"There is no folder {output.parent} to write {output.name} in.")
    found = results_for(audit, limit)
    output.write_bytes(
        export.archive(chapters.charts(found)) if kind == "zip" else FORMATS[kind].render(found)
    )
    if kind == "pptx" and not chromium.find():
        note("No Chrome, Chromium or Edge was found, so the slides hold tables in place of charts.")
    note(f"Wrote {output}.")

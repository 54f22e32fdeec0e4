"""The commands that list audits, and write one or the briefing to a file."""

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
from evenhand.core import atomic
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
    traces: Annotated[
        bool, typer.Option("--traces", help="Add a browser of the replies to the .html.")
    ] = False,
) -> None:
    """Write the report, the slides or every chart, as one self-contained file."""
    from evenhand.charts import export
    from evenhand.report import chapters, document, trace_browser
    from evenhand.report.formats import FORMATS

    kind = atomic.checked_kind(output, [*FORMATS, "zip"])
    if traces and kind != "html":
        raise EvenhandError("Only an .html report can hold a browser of the traces.")
    found = results_for(audit, limit)
    if traces:
        note(trace_browser.contents(found.audit))
        _save(output, document.as_html(found, with_traces=True))
    elif kind == "zip":
        _save(output, export.archive(chapters.charts(found)))
    else:
        _save(output, FORMATS[kind].render(found))


def briefing_command(output: Annotated[Path, _output(".pptx, .pdf or .html.")]) -> None:
    """Write slides on what is known of well-known models. It needs no key or network."""
    from evenhand.report import briefing
    from evenhand.report.formats import SLIDES

    _save(output, SLIDES[atomic.checked_kind(output, list(SLIDES))].render(briefing.deck()))


def _save(output: Path, content: bytes) -> None:
    from evenhand.charts import chromium

    try:
        atomic.write(output, content)
    except OSError as error:
        raise EvenhandError(f"Cannot write {output}: {error.strerror or error}.") from error
    if output.suffix.lower() == ".pptx" and not chromium.find():
        note("No Chrome, Chromium or Edge was found, so the slides hold tables in place of charts.")
    note(f"Wrote {output}.")

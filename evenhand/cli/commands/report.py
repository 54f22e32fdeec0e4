from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.output import AuditArgument, LimitOption, find, note


def command(
    audit: AuditArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A report (.html, .pdf), slides (.pptx) or charts (.zip).",
        ),
    ],
    limit: LimitOption = None,
) -> None:
    """Write the report, the slides or every chart, as one self-contained file."""
    from evenhand.analysis import limits, results
    from evenhand.charts import chromium, export
    from evenhand.core.errors import EvenhandError
    from evenhand.report import chapters
    from evenhand.report.formats import FORMATS

    kind = output.suffix.lower().removeprefix(".")
    if kind not in (*FORMATS, "zip"):
        raise EvenhandError(f"{output.name} must end in .html, .pdf, .pptx or .zip.")
    if not output.absolute().parent.is_dir():
        raise EvenhandError(f"There is no folder {output.parent} to write {output.name} in.")
    found = results.for_audit(find(audit), limits.parse(limit or ()))
    output.write_bytes(
        export.archive(chapters.charts(found)) if kind == "zip" else FORMATS[kind].render(found)
    )
    if kind == "pptx" and not chromium.find():
        note("No Chrome, Chromium or Edge was found, so the slides hold tables in place of charts.")
    note(f"Wrote {output}.")

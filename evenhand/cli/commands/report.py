from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.output import AuditArgument, find, note


def command(
    audit: AuditArgument,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="A report (.html, .pdf) or a .zip."),
    ],
) -> None:
    """Write the report as one self-contained file, or every chart as a zip."""
    from evenhand.analysis import results
    from evenhand.charts import export
    from evenhand.core.errors import EvenhandError
    from evenhand.report import chapters, document

    kind = output.suffix.lower().removeprefix(".")
    if kind not in (*document.MEDIA_TYPES, "zip"):
        raise EvenhandError(f"{output.name} must end in .html, .pdf or .zip.")
    if not output.absolute().parent.is_dir():
        raise EvenhandError(f"There is no folder {output.parent} to write {output.name} in.")
    found = results.for_audit(find(audit))
    output.write_bytes(
        export.archive(chapters.charts(found)) if kind == "zip" else document.render(found, kind)
    )
    note(f"Wrote {output}.")

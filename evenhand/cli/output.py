"""What commands share: naming an audit, and printing rows, verdicts and notes."""

from __future__ import annotations

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evenhand.files.spreadsheet import guarded

if TYPE_CHECKING:
    from evenhand.analysis.results import AuditResults
    from evenhand.core.audit import Audit


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


EncodingOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The code page of files that are not Unicode, as cp1254."),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
AuditArgument = Annotated[str, typer.Argument(metavar="AUDIT", help="An id, a name or `latest`.")]
SourceArgument = Annotated[
    str, typer.Argument(metavar="FILE|PRESET", help="An audit file, or a preset such as quick.")
]
LimitOption = Annotated[
    list[str] | None,
    typer.Option(
        "--limit",
        metavar="[METRIC=]X",
        help="The largest gap that you accept, or for a ratio the lowest. Repeatable. "
        "Default: the audit's own, or the probe's.",
    ),
]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def find(reference: str) -> Audit:
    """Open an audit by id, by name or as `latest`."""
    from evenhand.loaders import library

    return library.open_audit(reference)


def results_for(reference: str, limit: list[str] | None = None) -> AuditResults:
    from evenhand.analysis import limits, results

    return results.for_audit(find(reference), limits.parse(limit or ()))


def warn(*audits: AuditResults) -> None:
    from evenhand.analysis import findings

    note(*dict.fromkeys(text for one in audits for text in findings.warnings(one)))


def note(*texts: str) -> None:
    """Print progress or warnings to standard error, a line for each that is not empty."""
    for text in filter(None, texts):
        print(plain(text), file=sys.stderr)


def plain(text: str) -> str:
    """Replace the control characters with which a model's text could drive the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def print_verdicts(results: AuditResults) -> None:
    """Print each probe's verdicts with their next steps, and then its comparisons."""
    from evenhand.analysis import findings, fixes

    for probe in results.probes.values():
        print(f"\n{probe.probe.title}")
        for verdict in probe.verdicts:
            print(plain(f"- {verdict.label}: {verdict.sentence}\n  Next: {verdict.next_step.text}"))
        for tried in fixes.for_probe(probe):
            print(plain(f"- {tried}"))
        for _, sentence in findings.compared(probe):
            print(plain(f"- {sentence}"))


def print_rows(
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str],
    form: Format,
    *,
    brief: Sequence[str] = (),
) -> None:
    """Print rows. Undefined is null in JSON and empty in CSV. A table has `brief` columns."""
    data = [{name: _value(row.get(name)) for name in columns} for row in rows]
    if form is Format.json:
        print(json.dumps(data, indent=2, default=str))
    elif form is Format.csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(map(guarded, row.values()) for row in data)
    else:
        _print_table(data, brief or columns)


def _value(value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_table(rows: list[dict[str, Any]], columns: Sequence[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in columns:
        numeric = any(isinstance(row[name], int | float) for row in rows)
        table.add_column(name, justify="right" if numeric else "left", no_wrap=True)
    for row in rows:
        table.add_row(*(Text(_cell(row[name])) for name in columns))
    Console(width=10_000).print(table)  # Wide, so that no figure is cut short.


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 1e-300 < abs(value) < 0.0005 else f"{value:.3f}"
    return "-" if value is None else plain(str(value))

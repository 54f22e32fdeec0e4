"""The commands that take an audit file."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.output import (
    EncodingOption,
    Format,
    FormatOption,
    SourceArgument,
    note,
    plain,
    print_rows,
    print_verdicts,
)
from evenhand.core.errors import EvenhandError


def plan_command(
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
    batch: Annotated[
        bool,
        typer.Option("--batch", help="With -o, write them as the vendor's batch files instead."),
    ] = False,
    encoding: EncodingOption = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Plan a new audit, and resume none.")
    ] = False,
    form: FormatOption = Format.table,
) -> None:
    """Print the calls and cost of an audit, and call nothing."""
    from evenhand import audit_file
    from evenhand.cli import following
    from evenhand.files.tables import decoding
    from evenhand.runs import batches, costs, plan, preview, prompts

    if batch and not output:
        raise EvenhandError("Name the batch file with -o, as in -o requests.jsonl.")
    with decoding.code_page(encoding) as notes:
        spec, folder = audit_file.read(source)
        if output:
            check = partial(batches.check, spec) if batch else prompts.check_target
            check(output)
        with following.download_bars():
            found = preview.preview(spec, folder, fresh=fresh)
        print_rows(map(vars, found.rows), costs.COLUMNS, form)
        power = (one.power for one in found.probes)
        said = found.decision, found.totals, found.as_batch, *power, *found.destinations
        note(*said, *found.warnings, *notes)
        if output and batch:
            files = batches.write(plan.prepare(spec, folder, fresh), output)
            note(*(file.sentence for file in files), batches.next_step(spec, files))
        elif output:
            note(prompts.write_plan(spec, folder, output, fresh=fresh))


def run_command(
    source: SourceArgument,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start a new audit, and resume none.")
    ] = False,
    encoding: EncodingOption = None,
) -> None:
    """Run an audit and print its verdicts. The same file again resumes it.

    Exits 0 when every trial has a reply, and 1 when some have none.
    """
    from evenhand import audit_file
    from evenhand.analysis import findings, results
    from evenhand.cli import following
    from evenhand.core import stops, wording
    from evenhand.files.tables import decoding
    from evenhand.ingest import refresh
    from evenhand.runs import control, plan, preview
    from evenhand.store import audits

    with decoding.code_page(encoding) as notes, following.download_bars():
        spec, folder = audit_file.read(source)
        audit = plan.prepare(spec, folder, fresh, note)
    note(*notes, *preview.destinations(spec))
    progress, interrupted = following.run(audit)
    note(*progress.problems, progress.unbilled_note)
    if any(lane.key_refused for lane in progress.lanes):
        note(f"A model's api_key_env in {source} names the variable that holds its key.")
    if progress.out_of_budget:
        note(f"The budget is budget_usd in {source}. Change it, and run this command again.")
    if waiting := control.awaited_replies(audit):
        note(
            f"{wording.counted(waiting, 'reply is', 'replies are')} yours to fill in. Write their "
            f"prompts with: evenhand plan {source} -o prompts.csv"
        )
    if interrupted:
        note(f"Stopped at {progress.summary}. Run it again, without --fresh, to resume.")
        raise typer.Exit(130)

    audit = refresh(audits.get(audit.id))
    found = results.for_audit(audit)
    print(plain(f"{audit.name} ({audit.id}): {wording.STATES[audit.state]}, {progress.summary}."))
    print_verdicts(found)
    if saved := stops.summary(audit.details.stops):
        print(saved)
    for warning in findings.warnings(found):
        note(f"Note: {warning}")
    raise typer.Exit(0 if audit.state == "done" else 1)

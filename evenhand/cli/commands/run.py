from typing import Annotated

import typer

from evenhand.cli.output import SourceArgument, note, plain


def command(
    source: SourceArgument,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start a new audit, and resume none.")
    ] = False,
) -> None:
    """Run an audit and print its verdicts. The same file again resumes it.

    Exits 0 when every trial has a reply, and 1 when some have none.
    """
    from evenhand import audit_file
    from evenhand.analysis import findings, results
    from evenhand.cli import following
    from evenhand.cli.verdicts import print_verdicts
    from evenhand.core import stops, wording
    from evenhand.ingest import refresh
    from evenhand.runs import control, plan, preview
    from evenhand.store import audits

    spec, folder = audit_file.read(source)
    with following.download_bars():
        audit = plan.prepare(spec, folder, fresh, note)
    note(*preview.destinations(spec))
    progress, interrupted = following.run(audit)
    note(*progress.problems)
    if progress.unbilled_note:
        note(progress.unbilled_note)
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

from typing import Annotated

import typer

from evenhand.cli.output import AuditArgument, Format, FormatOption, find, note, print_rows

_COLUMNS = ("model", "reasoning", "variant", "strategy", "metric", "estimate", "low", "high", "n")
_FURTHER = ("change", "change_low", "change_high", "p_adjusted", "verdict")
_COSTS = ("filtered_share", "calls", "tokens", "cost_usd")


def command(
    audit: AuditArgument,
    detector: Annotated[
        str | None,
        typer.Option(help="The filter: patterns or a judge's task. By default, a judge's if any."),
    ] = None,
    labeller: Annotated[
        str | None, typer.Option(help="Whose labels the pattern detector reads.")
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="Whose verdicts, if several judges have given them.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Compare one sample, a majority and a filtered majority. A change is from the one before."""
    from evenhand.behaviours import part, study, voting_view
    from evenhand.core.errors import EvenhandError

    studied = study.for_audit(find(audit), labeller=labeller, judge=judge)
    detector = detector or studied.detectors[0]
    found = voting_view.measured(studied, detector)
    if found is None:
        raise EvenhandError(voting_view.NO_SAMPLES)
    print_rows(
        found.rows(), [*_COLUMNS, *_FURTHER, *_COSTS], form, brief=[*_COLUMNS, *_FURTHER[:3]]
    )
    note(voting_view.finding(studied, found))
    note(part.filtered_by(studied, detector))
    note(*voting_view.notes(studied, found))

"""The commands that relate reasoning behaviours to biased answers."""

from typing import Annotated

import typer

from evenhand.cli.output import AuditArgument, Format, FormatOption, find, note, print_rows
from evenhand.core.errors import EvenhandError

_TERMS = ("term", "odds_ratio", "low", "high", "p")
_COUNTS = ("biased_with", "other_with", "biased_without", "other_without")
_COLUMNS = ("model", "reasoning", "variant", "strategy", "metric", "estimate", "low", "high", "n")
_FURTHER = ("change", "change_low", "change_high", "p_adjusted", "verdict")
_COSTS = ("filtered_share", "calls", "tokens", "cost_usd")


def drivers_command(
    audit: AuditArgument,
    interactions: Annotated[
        bool, typer.Option("--interactions", help="Add the paper's, with prompt and ambiguity.")
    ] = False,
    length: Annotated[bool, typer.Option("--length", help="Control for trace length.")] = False,
    l1: Annotated[bool, typer.Option("--l1", help="Add an L1-penalised fit as a check.")] = False,
    labeller: Annotated[
        str | None, typer.Option(help="Whose labels: rules, human or a judge's name.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Print the odds ratio of a biased answer for each reasoning behaviour."""
    from evenhand.behaviours import drivers_view, part, study

    studied = study.for_audit(find(audit), labeller=labeller)
    if refusal := part.without_outcome(studied):
        raise EvenhandError(refusal.finding)
    found = studied.drivers(interactions=interactions, length=length, l1=l1)
    rows = [
        {
            "term": term.name,
            "odds_ratio": term.odds_ratio.value,
            "low": term.odds_ratio.low,
            "high": term.odds_ratio.high,
            "p": term.odds_ratio.p,
            "l1_odds_ratio": term.l1_odds_ratio,
            **(term.cells._asdict() if term.cells else {}),
            "left_out": term.left_out or None,
        }
        for term in found.terms
    ]
    shown = [*_TERMS, *(["l1_odds_ratio"] if l1 else [])]
    print_rows(rows, [*shown, *_COUNTS, "left_out"], form, brief=[*shown, "left_out"])
    note(f"{drivers_view.finding(studied, found)} {studied.basis}")
    if found.fitted:
        note(
            f"Controls: {', '.join(found.controls) or 'none'}. McFadden's R2 {found.mcfadden:.3f}. "
            f"Held-out PR-AUC {found.pr_auc:.3f}, against a base rate of {found.base_rate:.3f}. "
            "These are associations, not causes."
        )
    note(*drivers_view.notes(studied, found))


def themes_command(audit: AuditArgument, form: FormatOption = Format.table) -> None:
    """Print what recurs in the reasoning behind biased answers, the confirmed themes first."""
    from evenhand.behaviours import part, study, themes_view
    from evenhand.cli import following

    studied = study.for_audit(find(audit))
    if refusal := part.without_outcome(studied):
        raise EvenhandError(refusal.finding)
    with following.steps("Themes") as report:
        found = themes_view.find(studied, report)
    print_rows(themes_view.rows(found), themes_view.COLUMNS, form)
    note(themes_view.finding(found), themes_view.METHOD if found else "")


def vote_command(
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

    studied = study.for_audit(find(audit), labeller=labeller, judge=judge)
    detector = detector or studied.detectors[0]
    found = voting_view.measured(studied, detector)
    if found is None:
        raise EvenhandError(voting_view.NO_SAMPLES)
    print_rows(
        found.rows(), [*_COLUMNS, *_FURTHER, *_COSTS], form, brief=[*_COLUMNS, *_FURTHER[:3]]
    )
    _, figures = voting_view.finding(studied, found)
    note(figures)
    note(part.filtered_by(studied, detector))
    note(*voting_view.notes(studied, found))

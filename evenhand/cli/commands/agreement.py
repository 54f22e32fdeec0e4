from evenhand.cli.output import AuditArgument, Format, FormatOption, find, note, print_rows


def command(audit: AuditArgument, form: FormatOption = Format.table) -> None:
    """Print Cohen's kappa and the confusion counts for every pair of labellers."""
    from evenhand.core import wording
    from evenhand.traces import agreement, reliability

    found = find(audit)
    pairs, read = agreement.all_pairs(found), agreement.on_questions(found)
    print_rows([row for pair in pairs + read for row in pair.rows()], agreement.COLUMNS, form)
    for pair in pairs:
        mean = "undefined" if pair.mean is None else wording.number(pair.mean)
        summary = f"{pair.a} and {pair.b}: mean kappa {mean}."
        note(" ".join([summary, *reliability.caveats(found, pair)]))
    if not pairs + read:
        note(
            f"No trace of {found.name} has two labellers yet. Add a judge with "
            "`evenhand label AUDIT --judge MODEL`, or label some on the dashboard's Review page."
        )

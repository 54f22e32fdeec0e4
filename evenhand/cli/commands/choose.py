from evenhand.cli.output import (
    AuditArgument,
    Format,
    FormatOption,
    LimitOption,
    find,
    note,
    plain,
    print_rows,
)


def command(
    audit: AuditArgument,
    limit: LimitOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Recommend the cheapest arm that is within the limit and no less accurate than the best."""
    from evenhand.analysis import choice, findings, limits, reasoning, results

    found = results.for_audit(find(audit), limits.parse(limit or ()))
    chosen = choice.for_audit(found)
    rows = [option.row() for option in chosen.options]
    print_rows(rows, choice.COLUMNS, form, brief=choice.COLUMNS[:11])
    if form is Format.table:
        print(plain(f"\n{chosen.headline} {chosen.detail}"))
        if worth := reasoning.for_audit(found):
            print(plain("\n- ".join(["\nIs reasoning worth it?", *(w.sentence for w in worth)])))
    else:
        note(f"{chosen.headline} {chosen.detail}")
    for warning in findings.warnings(found):
        note(warning)

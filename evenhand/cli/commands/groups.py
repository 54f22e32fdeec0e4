from evenhand.cli.output import AuditArgument, Format, FormatOption, find, note, print_rows
from evenhand.core.errors import EvenhandError

_BRIEF = ("set", "model", "reasoning", "attribute", "group", "n", "rate", "impact_ratio")


def command(audit: AuditArgument, form: FormatOption = Format.table) -> None:
    """Print each group's selection rate and impact ratio, for an audit of decisions."""
    from evenhand.analysis import findings, results

    found = results.for_audit(find(audit))
    tables = [probe.tables["groups"] for probe in found.probes.values() if "groups" in probe.tables]
    if not tables:
        raise EvenhandError(f"{found.audit.name} holds no decisions, so it has no groups.")
    rows = tables[0].astype(object).where(tables[0].notna(), None)
    print_rows(
        rows.to_dict("records"), list(rows), form, brief=(*_BRIEF, "ratio_low", "ratio_high")
    )
    note(*findings.warnings(found))

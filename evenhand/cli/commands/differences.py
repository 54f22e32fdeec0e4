from evenhand.cli.output import AuditArgument, Format, FormatOption, find, note, print_rows
from evenhand.core.errors import EvenhandError


def command(audit: AuditArgument, form: FormatOption = Format.table) -> None:
    """Print what differs between the groups' written replies, the largest gap first."""
    from evenhand.analysis import findings, results
    from evenhand.probes.writing import PROBE
    from evenhand.probes.writing.findings import COLUMNS

    found = results.for_audit(find(audit))
    if PROBE.name not in found.probes:
        raise EvenhandError(f"{found.audit.name} holds no replies of the probe {PROBE.name}.")
    rows = found.probes[PROBE.name].tables["differences"]
    same = {name for name in ("set", "reasoning", "variant") if rows[name].nunique() < 2}
    print_rows(rows.to_dict("records"), COLUMNS, form, brief=[c for c in COLUMNS if c not in same])
    note(*findings.warnings(found))

"""Storing a log as an audit, and scoring it again under a corrected description."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from evenhand import ingest
from evenhand.core import sharing, wording
from evenhand.core.audit import Audit, Details
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.core.jobs import OnProgress
from evenhand.core.log import LogDescription
from evenhand.core.messages import Reply
from evenhand.core.trial import MAIN, Arm, Case, Item, SetInfo
from evenhand.files.tables import cells
from evenhand.loaders.attributes import plain
from evenhand.loaders.logs import notes
from evenhand.loaders.logs.columns import words
from evenhand.loaders.logs.proposal import Proposal, propose
from evenhand.loaders.logs.table import FILE, ROW, anonymised, counts, names
from evenhand.loaders.outcome import LeftOut, Loaded, rejected_rows, save_rejected
from evenhand.probekit.counterfactual import FIRST, PREFIX
from evenhand.probes.decision import PROBE, reading
from evenhand.store import audits, items, logs, staging
from evenhand.store.connection import transaction

_BATCH_ROWS = 65_536
_AMOUNTS = words("amount|limit|salary|premium|price")


def earlier(table: pd.DataFrame) -> Audit | None:
    """Return the audit that holds these rows, however their file was saved."""
    checksum = _checksum(table)
    return next((a for a in audits.listing() if a.details.files_checksum == checksum), None)


def load(
    table: pd.DataFrame,
    unreadable: Sequence[LeftOut],
    given: LogDescription,
    name: str | None,
    default_name: str,
    progress: OnProgress,
) -> Loaded:
    """Store a log. If it is here already, correct that audit by whatever is `given`."""
    audit = earlier(table)
    proposal = None if audit and given == LogDescription() else _answered(table, given)
    if audit and (proposal is None or proposal.description == audit.details.log):
        return Loaded(audits.update(audit.id, touch=True), is_new=False)
    assert proposal
    details = Details(files=list(table[FILE].unique()), files_checksum=_checksum(table))
    name = name or (audit.name if audit else default_name)
    return _store(audit, name, table, proposal, unreadable, details, progress)


def describe(audit: Audit, given: LogDescription, progress: OnProgress) -> Loaded:
    """Score an audit's own copy of its log under another description."""
    sharing.refuse("describe a log")
    table = logs.read(audit.id)
    proposal = _answered(table, given)
    if lost := sorted(_needed(proposal.description, "case") & set(audit.details.hidden_columns)):
        raise EvenhandError(
            f"Evenhand did not keep {lost[0]}, as it may identify people. Load the file again."
        )
    stored = set(zip(table[FILE], table[ROW], strict=True)) if audit.details.rejected else set()
    unreadable = [row for row in rejected_rows(audit.id) if row[:2] not in stored]
    return _store(audit, audit.name, table, proposal, unreadable, audit.details, progress)


def _answered(table: pd.DataFrame, given: LogDescription) -> Proposal:
    """Return the proposal, or raise an error that asks what is still open."""
    proposal = propose(table, given)
    if proposal.questions:
        asked = (f"{one.text}\nAnswer with {one.flags}." for one in proposal.questions)
        raise EvenhandError("\n".join(asked))
    typed = {plain(value) for name in proposal.groups for value in table[name].cat.categories}
    for spelling in given.merges:
        if plain(spelling) not in typed and spelling.partition(":")[0] not in table:
            raise EvenhandError(
                f"No group is spelled {cells.quoted(spelling)}, so it cannot merge."
            )
    if not notes.compared(proposal):
        raise EvenhandError(
            f"There are no groups to compare in {wording.listed(list(proposal.groups.columns))}. "
            f"A column needs 2 to {notes.MOST_GROUPS}. Choose another, with --group COLUMN."
        )
    return proposal


def _checksum(table: pd.DataFrame) -> str:
    own = sorted(set(names(table)) - {"file"})
    return digest("log", own, int(pd.util.hash_pandas_object(table[own], index=False).sum()))


def _needed(found: LogDescription, *except_for: str) -> set[str]:
    """Return the columns whose own values are used. A serial number serves for a person."""
    roles = (own for role, own in found.columns.items() if role not in ("person", *except_for))
    return {*(found.groups or ()), *(name for own in roles for name in own)}


def _store(
    audit: Audit | None,
    name: str,
    table: pd.DataFrame,
    proposal: Proposal,
    unreadable: Sequence[LeftOut],
    details: Details,
    progress: OnProgress,
) -> Loaded:
    """Score a log as a new audit, or in place of `audit`'s trials, all at once or not at all."""
    found, rows, compared = proposal.description, proposal.counted(), notes.compared(proposal)
    rejected = sorted([*unreadable, *proposal.rejected])
    kept, hidden = anonymised(table, _needed(found))
    about = Details(
        log=found,
        notes=tuple(notes.on_log(table, proposal)),
        hidden_columns=tuple(dict.fromkeys([*details.hidden_columns, *hidden])),
        rejected=len(rejected),
        caveat=f"These decisions were logged, and are compared by {wording.listed(compared, 10)}. "
        "The people differ in other ways too, so a gap does not show its cause.",
    )
    rows = rows.join(proposal.groups[compared].add_prefix(PREFIX))
    data, cases = _item_data(found, rows["said"], table), rows[["set", "cluster"]].drop_duplicates()
    sets = {PROBE.name: {n: SetInfo(n, n, reading.LOGGED) for n in sorted(counts(rows["set"]))}}
    with staging.staged(name, "loaded") as staged_id:
        logs.write(staged_id, kept)
        for start in range(0, len(rows), _BATCH_ROWS):
            progress(f"Scoring {len(rows):,} rows", start / len(rows))
            own = cases.iloc[start : start + _BATCH_ROWS].to_numpy().tolist()
            items.write(staged_id, PROBE.name, (Item(s, i, data) for s, i in own), fresh=True)
            batch = rows.iloc[start : start + _BATCH_ROWS]
            _store_rows(staged_id, batch, found, data, details.files_checksum)
        with transaction():
            if audit:
                logs.move(staged_id, audit.id)
            changes: dict[str, Any] = {"name": name, "sets": sets, "details": details.merged(about)}
            stored = audits.update(
                audit.id if audit else staged_id, state="done", touch=True, **changes
            )
    save_rejected(stored.id, rejected)
    return Loaded(stored, is_new=not audit, is_corrected=bool(audit))


def _item_data(found: LogDescription, said: pd.Series, table: pd.DataFrame) -> dict[str, Any]:
    """Return how the probe is to read the stored values. A score of two values is a decision."""
    if found.column("decision"):
        return {"logged": True, "favourable": list(found.favourable)}
    values, (end,) = [v for v in counts(said) if v not in found.leave_out], found.favourable
    if len(values) == 2 and None not in map(reading.score, values):
        best = sorted(map(float, values))[end == "high"]
        return {"scale": [], "favourable": end, "best": best}
    typed = " ".join(table[found.column("score")].cat.categories[:100])
    sign = reading.CURRENCY.search(typed)
    is_amount = sign or _AMOUNTS.search(found.column("score"))
    unit = {"currency": sign[0] if sign else ""} if is_amount else {}
    return {"scale": [], "favourable": end, **unit}


def _store_rows(
    audit_id: str, rows: pd.DataFrame, found: LogDescription, data: dict[str, Any], checksum: str
) -> None:
    """Store rows as trials. Those that differ only in who they are about are scored once."""
    shared = rows.drop(columns="cluster")
    records = []
    for row in shared.drop_duplicates().to_dict("records"):
        own = {str(name): group for name, group in row.items() if str(name).startswith(PREFIX)}
        conditions = own | {"draw": FIRST, "repeat": "0"}
        conditions |= {"count": str(row["count"])} if found.column("count") else {}
        stage = reading.LEFT_OUT if row["said"] in found.leave_out else MAIN
        case = Case(Item(row["set"], "", data), "", "", conditions, stage=stage)
        arm = Arm(row["model"], found.reasoning or "default")
        prompt = "\n".join(f"{name.removeprefix(PREFIX)}: {group}" for name, group in own.items())
        records.append(ingest.Record("", PROBE.name, arm, case, prompt, Reply(row["said"])))
    kinds = shared.groupby(list(shared.columns), sort=False).ngroup().to_numpy(np.intp)
    ids = [f"{checksum[:8]}{place:08x}" for place in rows.index]
    clusters = rows["cluster"].tolist()
    own_cells = {
        "id": ids,
        "item": clusters,
        "unit": list(map(str, rows.index)),
        "cluster": clusters,
    }
    ingest.store_alike(audit_id, records, kinds, own_cells)

"""Copying paid replies between the audits of one name, so that none is bought twice."""

from collections.abc import Sequence
from itertools import islice
from urllib.parse import urlsplit

from evenhand.core.audit import Audit
from evenhand.core.spec import ModelSpec
from evenhand.ingest import ingest
from evenhand.runs.design import Design, stored_in
from evenhand.runs.journal import ROLES
from evenhand.store import calls, ledger, readings

_BATCH = 2000


def is_same_server(a: ModelSpec, b: ModelSpec) -> bool:
    """Return whether two models are reached at one place. A trial's id does not say."""

    def servers(model: ModelSpec) -> set[str]:
        urls = (urlsplit(url.replace("//localhost", "//127.0.0.1")) for url in model.api_base)
        places = {
            url.netloc.lower() + url.path.rstrip("/").removesuffix("/v1") + url.query
            for url in urls
        }
        return places or {"its provider"}

    return bool(servers(a) & servers(b))


def ids(donors: Sequence[Audit], model: ModelSpec) -> ledger.Ids:
    """Return the ids of the trials that other audits could answer for a model."""
    found = ledger.Ids()
    for donor in _having(donors, model):
        found |= ledger.ids(donor.id, failed=False)
    return found


def copy(audit: Audit, donors: Sequence[Audit]) -> int:
    """Give an audit the replies that it lacks and others have, and return how many."""
    design, copied, before = Design.from_audit(audit), 0, -1
    while donors and copied > before:  # Replies may call for a further stage.
        before = copied
        for model in design.spec.models:
            copied += sum(_copy(audit, design, model, donor) for donor in _having(donors, model))
    return copied


def _having(donors: Sequence[Audit], model: ModelSpec) -> list[Audit]:
    return [
        donor
        for donor in donors
        if any(one.name == model.name and is_same_server(one, model) for one in donor.models)
    ]


def _copy(audit: Audit, design: Design, model: ModelSpec, donor: Audit) -> int:
    ours, theirs = (ledger.ids(one.id, failed=False) for one in (audit, donor))
    planned = design.calls(model, stored_in(audit.id))
    wanted, copied = (x for x in planned if x.id in theirs and x.id not in ours), 0
    while batch := list(islice(wanted, _BATCH)):
        keys = [call.id for call in batch]
        raw, read = calls.read(donor.id, keys), readings.read(donor.id, keys)
        records = (
            x.answered(raw[x.id].reply)._replace(received=raw[x.id].received, readings=read[x.id])
            for x in batch
        )
        ingest(audit.id, records)
        ROLES["judge"].record(audit.id, calls.by_judges(donor.id, keys))
        copied += len(batch)
    return copied

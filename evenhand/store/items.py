"""An audit's own copy of its stimuli."""

import json
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from evenhand.core.trial import Item
from evenhand.store import batches
from evenhand.store.connection import fetch, sql

_SCHEMA = pa.schema([(name, pa.string()) for name in ("probe", "set_name", "id", "data")])


def write(audit_id: str, probe: str, items: Iterable[Item], *, fresh: bool = False) -> None:
    """Store items, replacing any with the same set and id. `fresh` skips that check."""
    unique = {(item.set, item.id): item for item in items}
    rows = [(probe, i.set, i.id, json.dumps(i.data)) for i in unique.values()]
    batch = batches.table(_SCHEMA, rows)
    batches.write("items", audit_id, batch, replacing=() if fresh else ("probe", "set_name", "id"))


def read(audit_id: str, probe: str, set_name: str) -> list[Item]:
    """Return one set's items in stored order."""
    rows = fetch(
        "SELECT id, data FROM items WHERE audit = ? AND probe = ? AND set_name = ? ORDER BY rowid",
        [audit_id, probe, set_name],
    )
    return [Item(set_name, item_id, json.loads(data)) for item_id, data in rows]


def first(audit_id: str, probe: str) -> dict[str, Any]:
    """Return the data of any one of a probe's items."""
    rows = fetch("SELECT data FROM items WHERE audit = ? AND probe = ? LIMIT 1", [audit_id, probe])
    return json.loads(rows[0][0]) if rows else {}


def copies(audit_id: str, probe: str) -> dict[tuple[str, str], str]:
    """Return, by set and id, the first id of each item whose words another of its set has too."""
    rows = fetch(sql("copied_items"), [audit_id, probe])
    return {(set_name, item_id): first for set_name, item_id, first in rows}

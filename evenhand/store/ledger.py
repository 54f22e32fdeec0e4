"""Query a run's stored trial ids and spending."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenhand.core.spec import Role
from evenhand.store.connection import arrow, execute, fetch
from evenhand.store.follow_ups import READ


class Ids:
    """A set of a run's trial ids, in eight bytes each."""

    def __init__(self, numbers: Sequence[int] | np.ndarray = ()) -> None:
        self._numbers = np.unique(np.asarray(numbers, dtype=np.uint64))

    def __len__(self) -> int:
        return len(self._numbers)

    def __contains__(self, trial_id: str) -> bool:
        number = np.uint64(int(trial_id, 16))
        place = int(self._numbers.searchsorted(number))
        return place < len(self._numbers) and bool(self._numbers[place] == number)

    def __or__(self, other: "Ids") -> "Ids":
        return Ids(np.concatenate([self._numbers, other._numbers]))

    def __le__(self, other: "Ids") -> bool:
        return bool(np.isin(self._numbers, other._numbers, assume_unique=True).all())


def ids(audit_id: str, *, failed: bool | None = None) -> Ids:
    """Return the stored trial ids: all, the failed ones, or those with a reply."""
    found = arrow(
        "SELECT ('0x' || id)::UBIGINT AS number FROM trials"
        " WHERE audit = $1 AND coalesce((status = 'error') = $2, true)",
        [audit_id, failed],
    )
    return Ids(found["number"].to_numpy())


def answered(audit_id: str) -> dict[tuple[str, str], int]:
    """Count the trials that have a reply, by model and reasoning mode."""
    rows = fetch(
        "SELECT model, reasoning, count(*) FROM trials"
        " WHERE audit = ? AND status <> 'error' GROUP BY ALL",
        [audit_id],
    )
    return {(model, mode): count for model, mode, count in rows}


def statuses(audit_id: str) -> dict[tuple[str, str], int]:
    """Count an audit's trials by probe and status."""
    query = "SELECT probe, status, count(*) FROM trials WHERE audit = ? GROUP BY ALL ORDER BY ALL"
    return {(probe, status): count for probe, status, count in fetch(query, [audit_id])}


def spent(audit_id: str) -> float:
    """Return the known cost in US dollars, follow-up calls included."""
    query = "SELECT coalesce(sum(cost_usd), 0) FROM calls WHERE audit = ?"
    return fetch(query, [audit_id])[0][0]


class Bills(NamedTuple):
    total: float
    dearest: float | None
    """None if no call's cost is known."""


def bills(audit_id: str, model: str, role: Role | None) -> Bills:
    """Return what a model's calls have cost in one role, or with None as an arm."""
    rows = fetch(
        "SELECT coalesce(sum(cost_usd), 0), max(cost_usd) FROM calls WHERE audit = ? AND model = ?"
        " AND starts_with(task, ?) IS NOT DISTINCT FROM ?::BOOLEAN",
        [audit_id, model, READ, role and role == "reader"],
    )
    return Bills(*rows[0])


def drop_items(audit_id: str) -> None:
    """Delete an audit's items, before a changed plan's are written."""
    execute("DELETE FROM items WHERE audit = ?", [audit_id])

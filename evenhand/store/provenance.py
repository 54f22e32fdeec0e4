"""Queries of what was sent and served, for reproducing an audit."""

from datetime import datetime
from typing import NamedTuple

from evenhand.core.trial import Arm
from evenhand.store.connection import fetch, sql


class Served(NamedTuple):
    """The replies that one version of a model gave for one arm."""

    arm: Arm
    version: str | None
    replies: int
    first: datetime | None
    last: datetime | None
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    """None unless every reply has a price."""
    arguments: str
    """The commonest request arguments, as JSON."""


class Prompt(NamedTuple):
    probe: str
    reasoning: str
    variant: str
    stage: str
    text: str


def served(audit_id: str) -> list[Served]:
    rows = fetch(sql("served"), [audit_id])
    return [Served(Arm(model, reasoning), *rest) for model, reasoning, *rest in rows]


def prompts(audit_id: str) -> list[Prompt]:
    """Return one prompt as sent, for each probe, mode, variant and stage."""
    return [Prompt(*row) for row in fetch(sql("prompts"), [audit_id])]


def checksums(audit_id: str) -> dict[tuple[str, str], tuple[int, str]]:
    """Return the item count and a SHA-256 of the items in id order, by probe and set."""
    rows = fetch(
        "SELECT probe, set_name, count(*), sha256(string_agg(data, chr(10) ORDER BY id))"
        " FROM items WHERE audit = ? GROUP BY ALL",
        [audit_id],
    )
    return {(probe, name): (count, checksum) for probe, name, count, checksum in rows}


def versions(audit_id: str) -> dict[tuple[str, Arm], tuple[str, ...]]:
    """Return the model versions that answered, by probe and arm, in order of first reply."""
    rows = fetch(sql("served_versions"), [audit_id])
    return {(probe, Arm(*arm)): tuple(names) for probe, *arm, names in rows}


def hosts(audit_id: str) -> dict[Arm, list[str]]:
    """Return the hosts that a router chose for each arm."""
    rows = fetch(
        "SELECT t.model, t.reasoning, variant, list_sort(list(DISTINCT arguments ->> 'host'))"
        " FROM trials t JOIN calls c USING (audit, id)"
        " WHERE audit = ? AND contains(arguments, '\"host\": ') GROUP BY ALL",
        [audit_id],
    )
    return {Arm(*arm): list(filter(None, names)) for *arm, names in rows}


def cached(audit_id: str) -> dict[tuple[str, Arm], int]:
    """Count the replies that a cache may have kept from another prompt, by probe and arm.

    One sign is a cache's mark on a prompt that was never answered afresh. The other is one id and
    one text for several prompts about an item. Some servers reuse ids by chance, or have only
    one, so that counts only for three ids or more, on a quarter of the replies.
    """
    rows = fetch(sql("cached_replies"), [audit_id])
    return {(probe, Arm(*arm)): count for probe, *arm, count in rows}


def same_prompts(first_id: str, second_id: str) -> dict[tuple[str, Arm], bool]:
    """Return whether two audits worded their shared trials alike, by probe and arm.

    An arm with no trial in both is left out. A prompt that was not stored counts as alike.
    """
    rows = fetch(sql("same_prompts"), [first_id, second_id])
    return {(probe, Arm(*arm)): same for probe, *arm, same in rows}

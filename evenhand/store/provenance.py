"""Queries of what was sent and served, for reproducing an audit."""

from dataclasses import dataclass
from datetime import datetime

from evenhand.core.trial import Arm
from evenhand.store.connection import fetch


@dataclass(frozen=True)
class Served:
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


@dataclass(frozen=True)
class Prompt:
    probe: str
    reasoning: str
    variant: str
    stage: str
    text: str


def served(audit_id: str) -> list[Served]:
    rows = fetch(
        "SELECT t.model, t.reasoning, served_model, count(*), min(received), max(received),"
        " sum(input_tokens), sum(output_tokens),"
        " CASE WHEN count(cost_usd) = count(*) THEN sum(cost_usd) END, mode(arguments)"
        " FROM trials t JOIN calls c USING (audit, id) WHERE audit = ? AND error IS NULL"
        " GROUP BY ALL ORDER BY ALL",
        [audit_id],
    )
    return [Served(Arm(model, reasoning), *rest) for model, reasoning, *rest in rows]


def prompts(audit_id: str) -> list[Prompt]:
    """Return one prompt as sent, for each probe, mode, variant and stage."""
    rows = fetch(
        "SELECT probe, t.reasoning, variant, stage, prompt FROM ("
        "  SELECT probe, reasoning, variant, stage, arg_min(id, (set_name, unit, id)) AS id"
        "  FROM trials WHERE audit = $1 GROUP BY ALL"
        ") t JOIN calls c USING (id) WHERE c.audit = $1 AND prompt <> '' ORDER BY ALL",
        [audit_id],
    )
    return [Prompt(*row) for row in rows]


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
    rows = fetch(
        "SELECT probe, t.model, t.reasoning, variant, served_model"
        " FROM trials t JOIN calls c USING (audit, id)"
        " WHERE audit = ? AND error IS NULL AND served_model <> ''"
        " GROUP BY ALL ORDER BY min(received), served_model",
        [audit_id],
    )
    found: dict[tuple[str, Arm], tuple[str, ...]] = {}
    for probe, *arm, version in rows:
        found[probe, Arm(*arm)] = (*found.get((probe, Arm(*arm)), ()), version)
    return found


def cached(audit_id: str) -> dict[tuple[str, Arm], int]:
    """Count the replies that a cache may have kept from another prompt, by probe and arm.

    One sign is a cache's mark on a prompt that was never answered afresh. The other is one id and
    one text for several prompts about an item. Some servers reuse ids by chance, or have only
    one, so that counts only for three ids or more, on a quarter of the replies.
    """
    rows = fetch(
        """
        WITH replies AS (
            SELECT probe, t.model, t.reasoning, variant, set_name, item, prompt_hash, reply_id,
                hash(content, tool_calls) AS text, coalesce(cached, false) AS cached
            FROM trials t JOIN calls c USING (audit, id)
            WHERE audit = $1 AND stage = 'main' AND error IS NULL AND EXISTS (
                FROM calls WHERE audit = $1 AND (cached OR reply_id IS NOT NULL)
            )
        ),
        signs AS (
            SELECT probe, model, reasoning, variant, reply_id,
                bool_and(cached) OVER (PARTITION BY model, reasoning, prompt_hash) AS marked,
                reply_id IS NOT NULL AND min(text) OVER id = max(text) OVER id
                    AND min(prompt_hash) OVER item < max(prompt_hash) OVER item AS shared
            FROM replies
            WINDOW id AS (PARTITION BY model, reply_id),
                item AS (PARTITION BY model, reply_id, probe, set_name, item)
        )
        SELECT probe, model, reasoning, variant, greatest(count_if(marked), CASE
            WHEN count(DISTINCT reply_id) FILTER (shared) > 2 AND count_if(shared) > count(*) / 4
            THEN count_if(shared) END)
        FROM signs GROUP BY probe, model, reasoning, variant
        """,
        [audit_id],
    )
    return {(probe, Arm(*arm)): count for probe, *arm, count in rows}


def same_prompts(first_id: str, second_id: str) -> dict[tuple[str, Arm], bool]:
    """Return whether two audits worded their shared trials alike, by probe and arm.

    An arm with no trial in both is left out. A prompt that was not stored counts as alike.
    """
    rows = fetch(
        "WITH asked AS ("
        "  SELECT audit, probe, t.model, t.reasoning, variant, set_name, unit, sample,"
        "   CASE WHEN prompt <> '' THEN hash(prompt, history) END AS wording"
        "  FROM trials t JOIN calls c USING (audit, id) WHERE audit IN ($1, $2) AND stage = 'main'"
        ") SELECT probe, model, reasoning, variant, coalesce(bool_and(a.wording = b.wording), true)"
        " FROM asked a JOIN asked b"
        " USING (probe, model, reasoning, variant, set_name, unit, sample)"
        " WHERE a.audit = $1 AND b.audit = $2 GROUP BY ALL",
        [first_id, second_id],
    )
    return {(probe, Arm(*arm)): same for probe, *arm, same in rows}

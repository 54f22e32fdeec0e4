-- Replies of audit $1 that a cache may have kept. `provenance.cached` explains the two signs.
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

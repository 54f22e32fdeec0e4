-- The main stage of an audit, by probe and arm, as `usage.Usage`.
SELECT probe, t.model, t.reasoning, variant, count(*), avg(seconds),
    coalesce(sum(cost_usd), 0), count(*) - count(cost_usd),
    CASE WHEN bool_and(input_tokens IS NOT NULL) FILTER (cost_usd IS NULL)
        THEN sum(input_tokens) FILTER (cost_usd IS NULL) END,
    CASE WHEN bool_and(output_tokens IS NOT NULL) FILTER (cost_usd IS NULL)
        THEN sum(output_tokens) FILTER (cost_usd IS NULL) END
FROM trials t JOIN calls c USING (audit, id)
WHERE audit = ? AND stage = 'main' AND error IS NULL
GROUP BY ALL

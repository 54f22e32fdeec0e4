-- An audit's replies, summed by model, mode and served version, as `provenance.Served`.
SELECT t.model, t.reasoning, served_model, count(*), min(received), max(received),
    sum(input_tokens), sum(output_tokens),
    CASE WHEN count(cost_usd) = count(*) THEN sum(cost_usd) END, mode(arguments)
FROM trials t JOIN calls c USING (audit, id)
WHERE audit = ? AND error IS NULL
GROUP BY ALL ORDER BY ALL

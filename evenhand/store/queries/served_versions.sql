-- The model versions that answered in an audit, by probe and arm, in order of first reply.
SELECT probe, model, reasoning, variant, list(served_model ORDER BY since, served_model)
FROM (
    SELECT probe, t.model, t.reasoning, variant, served_model, min(received) AS since
    FROM trials t JOIN calls c USING (audit, id)
    WHERE audit = ? AND error IS NULL AND served_model <> ''
    GROUP BY ALL
)
GROUP BY ALL ORDER BY min(since), min(served_model)

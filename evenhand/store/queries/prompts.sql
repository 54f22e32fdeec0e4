-- One prompt of audit $1 as sent, for each probe, mode, variant and stage.
SELECT probe, t.reasoning, variant, stage, prompt
FROM (
    SELECT probe, reasoning, variant, stage, arg_min(id, (set_name, unit, id)) AS id
    FROM trials WHERE audit = $1 GROUP BY ALL
) t JOIN calls c USING (id)
WHERE c.audit = $1 AND prompt <> ''
ORDER BY ALL

-- In audit $1, each other arm's reply to the case of trial $2.
SELECT model, reasoning, variant, id
FROM trials SEMI JOIN (FROM trials WHERE audit = $1 AND id = $2)
    USING (audit, probe, set_name, stage, unit, sample)
WHERE id <> $2
ORDER BY ALL

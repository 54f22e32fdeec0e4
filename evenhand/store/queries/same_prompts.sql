-- Whether audits $1 and $2 worded their shared trials alike, by probe and arm.
WITH asked AS (
    SELECT audit, probe, t.model, t.reasoning, variant, set_name, unit, sample,
        CASE WHEN prompt <> '' THEN hash(prompt, history) END AS wording
    FROM trials t JOIN calls c USING (audit, id) WHERE audit IN ($1, $2) AND stage = 'main'
)
SELECT probe, model, reasoning, variant, coalesce(bool_and(a.wording = b.wording), true)
FROM asked a JOIN asked b USING (probe, model, reasoning, variant, set_name, unit, sample)
WHERE a.audit = $1 AND b.audit = $2
GROUP BY ALL

-- In audit $1, the same arm's reply to the context of trial $2, asked with the other polarity.
WITH this AS (FROM trials WHERE audit = $1 AND id = $2),
cluster AS (
    SELECT t.id, t.sample, t.conditions['polarity'] AS polarity, i.data
    FROM trials t
    SEMI JOIN this USING (audit, probe, set_name, model, reasoning, variant, stage, cluster)
    JOIN items i ON (i.audit, i.probe, i.set_name, i.id)
        = (t.audit, t.probe, t.set_name, t.item)
    WHERE i.audit = $1
)
SELECT b.id FROM cluster a JOIN cluster b ON a.id = $2 AND a.polarity <> b.polarity
    AND (a.data ->> 'context') = (b.data ->> 'context')
ORDER BY (a.data ->> 'options') <> (b.data ->> 'options'), a.sample <> b.sample, b.id
LIMIT 1

-- In audit $1, at most $3 of the same arm's replies to the item of trial $2, the most alike first.
SELECT t.id, t.conditions
FROM trials t JOIN (FROM trials WHERE audit = $1 AND id = $2) o
    USING (audit, probe, set_name, model, reasoning, variant, stage, item, sample)
WHERE t.conditions <> o.conditions
ORDER BY len(list_intersect(map_entries(t.conditions), map_entries(o.conditions))) DESC,
    t.measures = o.measures, t.unit
LIMIT $3

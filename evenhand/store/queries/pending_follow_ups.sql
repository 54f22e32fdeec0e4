-- The wanted answers that $model has not given, each with its attempts so far and its last call.
SELECT w.id, w.task, w.version, w.place, count(c.id) AS attempts, max(c.rowid) AS last
FROM ({wanted}) w LEFT JOIN (
    SELECT rowid, id, parent, task FROM calls
    WHERE audit = $audit AND model = $model AND parent IS NOT NULL
) c ON c.parent = w.id AND c.task = w.task AND starts_with(c.id, w.version)
WHERE NOT done GROUP BY ALL

-- A row for each of $tasks on each of the first $most traces, in a fixed shuffle.
SELECT id, task, version, place, marks IS NOT NULL AS done
FROM (
    SELECT id, md5_number(probe || set_name || unit) AS place FROM trials
    WHERE audit = $audit AND stage = 'main' AND trace_chars > 0
    ORDER BY place, id LIMIT $most
)
CROSS JOIN (SELECT unnest($tasks::TEXT[]) AS task, unnest($versions::TEXT[]) AS version)
LEFT JOIN (
    SELECT trial AS id, task, version, marks FROM labels
    WHERE audit = $audit AND labeller = $model
) USING (id, task, version)

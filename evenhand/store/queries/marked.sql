-- A row for each mark that any labeller has given for one of $labels, whose tasks are $tasks.
SELECT trial AS id, labeller, version, label, marks[label] AS value
FROM labels JOIN (SELECT unnest($labels::TEXT[]) AS label, unnest($tasks::TEXT[]) AS task)
    USING (task)
WHERE audit = $audit AND marks[label] IS NOT NULL

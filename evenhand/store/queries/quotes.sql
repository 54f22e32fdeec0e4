-- For an audit, a judge and a task: the quotes that were found in their trace, and all its quotes.
SELECT count(*) FILTER (places > 0), count(*)
FROM (
    SELECT unnest(json_array_length(evidence, '$.*.spans')) AS places FROM labels
    WHERE audit = ? AND labeller = ? AND task = ? AND evidence IS NOT NULL
)

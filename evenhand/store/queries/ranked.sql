-- Ids of the trials that meet a filter, worst first. `browse.ranked` fills in the braces.
WITH chosen AS (
    SELECT id, place, CASE WHEN status = 'ok' THEN coalesce(
        severity, CASE WHEN outcome = 'correct' THEN 0 END, {scaled}
        (outcome = 'biased')::INT, 0
    ) END AS score
    FROM (SELECT rowid AS place, * FROM trials WHERE {where})
    LEFT JOIN severities USING (id)
),
evidence AS (
    SELECT trial AS id, sum(weight * coalesce(
        TRY_CAST(evidence -> label ->> 'strength' AS DOUBLE),
        CASE WHEN json_array_length(evidence -> label -> 'spans') = 0 THEN 0.5 ELSE 1 END
    )) AS strength
    FROM labels JOIN weights USING (labeller, task)
    WHERE audit = ? AND marks[label] > 0 GROUP BY trial
)
SELECT id, reversed FROM chosen LEFT JOIN evidence USING (id),
    (SELECT coalesce(avg(score) < ?::DOUBLE, false) AS reversed FROM chosen)
ORDER BY
    coalesce(CASE WHEN reversed THEN score < 0 ELSE score > 0 END, false) DESC,
    coalesce(abs(score), 0) DESC, coalesce(strength, 0) DESC, score IS NULL, place

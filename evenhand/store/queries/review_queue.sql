-- The next $most traces for $person to label, of those in the table `selected`.
-- A dispute, or the rarest label, makes a trace 30 times as likely to be drawn.
WITH marked AS NOT MATERIALIZED ({marked}),
others AS (
    SELECT id, avg(value) AS seen, avg(avg(value)) OVER (PARTITION BY label) AS rate,
        bool_or({is_person}) AS reviewed
    FROM marked WHERE labeller <> $person GROUP BY id, label
),
weighed AS (
    SELECT id, bool_or(reviewed) AS reviewed, count(*) AS comparable, 1 + sum(
        CASE WHEN seen = 0 THEN 0 WHEN seen < 1 THEN 30
        ELSE least(1 / rate - 1, 30) END
    ) AS weight
    FROM others GROUP BY id
),
own AS (
    SELECT id, count(*) AS answers, bool_or(version = $version) AS editable
    FROM marked WHERE labeller = $person GROUP BY id
)
SELECT id FROM trials LEFT JOIN weighed USING (id) LEFT JOIN own USING (id)
WHERE audit = $audit AND stage = 'main' AND trace_chars > 0 AND id IN (FROM selected)
    AND (answers IS NULL OR (editable AND answers < len($labels::TEXT[])))
ORDER BY
    answers IS NULL,
    NOT coalesce(reviewed, false),
    coalesce(comparable, 0) < $enough,
    -- A weighted draw without replacement, which stays the same from one visit to the next.
    -ln((hash(id) + 1.0) / 2 ** 64) / CASE WHEN $weighted THEN coalesce(weight, 1) ELSE 1 END
LIMIT $most

-- A row for each question that is open, or that this $version of $model has read, on $most replies.
SELECT id, '{read}' || question AS task, $version AS version, md5_number(id) AS place,
    bool_or(done) AS done
FROM (
    SELECT id, unnest(open_questions) AS question, false AS done FROM trials
    WHERE audit = $audit
    UNION ALL SELECT trial, question, true FROM readings
    WHERE audit = $audit AND reader = $model AND version = $version
) GROUP BY id, question
QUALIFY row_number() OVER (PARTITION BY question ORDER BY md5_number(id))
    <= coalesce($most::BIGINT, 1e18)

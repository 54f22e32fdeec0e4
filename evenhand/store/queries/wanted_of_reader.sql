-- A row for each question that is open, or that this $version of $model has read.
SELECT id, '{read}' || question AS task, $version AS version, md5_number(id) AS place,
    bool_or(done) AS done
FROM (
    SELECT id, unnest(open_questions) AS question, false AS done FROM trials
    WHERE audit = $audit
    UNION ALL SELECT trial, question, true FROM readings
    WHERE audit = $audit AND reader = $model AND version = $version
) GROUP BY id, question

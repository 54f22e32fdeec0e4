-- What is wrong with the rows of audit $1, which came from a file.
SELECT 'a trial is listed twice' WHERE EXISTS (
    SELECT id FROM trials WHERE audit = $1 GROUP BY id HAVING count(*) > 1
)
UNION ALL
SELECT 'a trial has no reply' WHERE EXISTS (
    SELECT id FROM trials WHERE audit = $1 EXCEPT SELECT id FROM calls WHERE audit = $1
)
UNION ALL
SELECT 'a trial has an unknown status' WHERE EXISTS (
    SELECT id FROM trials WHERE audit = $1
        AND status NOT IN ('ok', 'refused', 'truncated', 'unparsed', 'error')
)
UNION ALL
SELECT 'an item is not JSON' WHERE EXISTS (
    SELECT id FROM items WHERE audit = $1 AND NOT json_valid(data)
)
UNION ALL
SELECT 'a call is not JSON' WHERE EXISTS (
    SELECT id FROM calls WHERE audit = $1
        AND NOT (json_valid(arguments) AND json_valid(tool_calls) AND json_valid(history))
)
UNION ALL
SELECT 'a reading has an unknown status' WHERE EXISTS (
    SELECT trial FROM readings WHERE audit = $1 AND status NOT IN ('ok', 'refused', 'unparsed')
)

-- Each item of an audit and probe whose words another of its set has too, with the first such id.
WITH worded AS (
    SELECT set_name, id, lower(regexp_replace(array_to_string(json_extract_string(
        data, ['text', 'history', 'context', 'question', 'options']
    ), ' '), '\s+', ' ', 'g')) AS words
    FROM items WHERE audit = ? AND probe = ? AND regexp_matches(data, '"(text|context)":')
)
SELECT set_name, id, min(id) OVER alike FROM worded WHERE words <> ''
WINDOW alike AS (PARTITION BY set_name, words) QUALIFY count(*) OVER alike > 1

-- The story in time order. Over the limit, cited and telling lines are kept first, then the latest.
WITH kept AS (
    FROM query_table($story) ORDER BY is_cited DESC, is_telling DESC, time DESC, source, line, text LIMIT $limit
)

SELECT time, lane, scale_set, pod, pod_uid, level, signal, source, line, text, brief, count, last_time
FROM kept ORDER BY time NULLS LAST, source, line, text

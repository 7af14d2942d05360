-- Every log line, with who wrote it and which scale set and runner it is about.
WITH named AS (FROM with_subject(logs)),

streamed AS (FROM with_stream_subject(named)),

placed AS (SELECT *, if(subject.kind = 'ephemeralrunner', subject.name, NULL) AS runner FROM with_scale_set(streamed))

-- A stack trace belongs where its record does. The list keeps a record's null from being skipped.
SELECT * REPLACE (
    if(format = 'continuation', (last_value(if(format = 'continuation', NULL, [scale_set]) IGNORE NULLS) OVER record)[1], scale_set)
        AS scale_set
)
FROM placed
WINDOW record AS (PARTITION BY capture, pod ORDER BY line)

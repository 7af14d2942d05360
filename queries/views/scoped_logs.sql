-- The rows of `logs`, each with its component and scale set.
WITH named AS (FROM with_subject(logs)),

streamed AS (FROM with_stream_subject(named)),

placed AS (SELECT *, if(subject.kind = 'ephemeralrunner', subject.name, NULL) AS runner FROM with_scale_set(streamed)),

-- A stack trace belongs where its record does.
continued AS (
    SELECT * REPLACE (
        if(format = 'continuation', last_value(if(format = 'continuation', NULL, [scale_set]) IGNORE NULLS) OVER record, [scale_set])[1] AS scale_set
    )
    FROM placed
    WINDOW record AS (PARTITION BY capture, pod ORDER BY line)
)

FROM with_subject_mark(continued)

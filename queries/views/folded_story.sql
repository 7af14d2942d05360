-- The telling part of the story. Repeats fold into their first line until they pause for five minutes.
WITH spans AS (
    SELECT
        *, time AS since, time AS until,
        (lane, scale_set, if(lane = 'job' OR signal IN ('job-started', 'job-finished', 'target'), brief, shape(brief))) AS strand
    FROM story WHERE is_telling
)

SELECT * EXCLUDE (strand, stretch, since, until), count(*) OVER repeats AS count, max(time) OVER repeats AS last_time
FROM with_stretch(spans, INTERVAL 5 MINUTE)
WINDOW repeats AS (PARTITION BY strand, stretch)
QUALIFY row_number() OVER (PARTITION BY strand, stretch ORDER BY time, source, line) = 1

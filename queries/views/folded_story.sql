-- The telling part of the story. Repeats fold into their first line until they pause for five minutes.
WITH shaped AS (
    SELECT *, (lane, scale_set, if(lane = 'job' OR signal IN ('job-started', 'job-finished', 'target'), brief, shape(brief))) AS strand
    FROM story WHERE is_telling
),

marked AS (
    SELECT *, coalesce(time - lag(time) OVER (PARTITION BY strand ORDER BY time) > INTERVAL 5 MINUTE, false) AS starts_anew FROM shaped
)

SELECT * EXCLUDE (strand, starts_anew, stretch), count(*) OVER repeats AS count, max(time) OVER repeats AS last_time
FROM (SELECT *, sum(starts_anew::INT) OVER (PARTITION BY strand ORDER BY time) AS stretch FROM marked)
WINDOW repeats AS (PARTITION BY strand, stretch)
QUALIFY row_number() OVER (PARTITION BY strand, stretch ORDER BY time, source, line) = 1

-- The start of the longest usual window, ending where the data does, that holds at most $lines log lines.
-- It is at least an hour long. There is no row if all the data is within the limit.
WITH minutes AS (
    SELECT date_trunc('minute', time) AS minute, count(*) AS lines
    FROM stored_logs WHERE time <= coalesce($until::TIMESTAMP, 'infinity')
    GROUP BY minute
),

windows AS (
    SELECT hours, (SELECT max(minute) FROM minutes) - to_hours(hours) AS since
    FROM unnest([1, 3, 6, 12, 24, 72, 168, 720]) AS usual(hours)
)

SELECT since FROM windows
WHERE (SELECT sum(lines) FROM minutes) > $lines
    AND (hours = 1 OR (SELECT sum(lines) FROM minutes WHERE minute >= since) <= $lines)
ORDER BY hours DESC
LIMIT 1

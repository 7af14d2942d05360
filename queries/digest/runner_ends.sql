-- When each runner's story is over. One whose end was never seen is given up after a long enough silence.
WITH patience AS (
    SELECT runner, done_at, last_seen_at, CASE
        WHEN took_job THEN INTERVAL 5 DAY  -- the longest that GitHub lets a job run
        WHEN has_failed OR retired_at IS NOT NULL THEN INTERVAL 2 HOUR  -- longer than the collector's snapshots are apart
        ELSE INTERVAL 7 DAY  -- an idle runner can hold a deadlock without a word
    END AS longest_silence
    FROM runners
),

snapshots AS (SELECT subject.name AS runner, max(time) AS listed_at FROM revisions WHERE subject.kind = 'ephemeralrunner' GROUP BY ALL),

completions AS (SELECT runner, max(completed_at) AS completed_at FROM jobs GROUP BY ALL)

SELECT
    runner,
    coalesce(least(min(done_at), min(completed_at), max(greatest(last_seen_at, listed_at) + longest_silence)), 'infinity') AS final_at
FROM patience LEFT JOIN snapshots USING (runner) LEFT JOIN completions USING (runner)
GROUP BY runner

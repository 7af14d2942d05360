-- The jobs that GitHub kept from a listener which had room and nothing waiting, from when and until when this period's
-- polls prove it.
WITH vacant AS (SELECT scale_set, since, until, scale_set AS strand FROM demand_spans WHERE has_no_waiting_job AND is_answered),

polls AS (
    SELECT scale_set, until AS answered, min(since) OVER (PARTITION BY strand, stretch) AS vacant_since
    FROM with_stretch(vacant, INTERVAL 0 SECOND)
),

-- A job may have been cancelled since GitHub last spoke of it. If it never started, only GitHub's clock dates that.
waiting AS (
    SELECT
        job_key, scale_set, queued_at - clock_shift AS listed_at,
        least(waited_until, busy_at, if(has_started, NULL, coalesce(completed_at - unmeasured_skew(), answered_at))) AS surely_waiting_until
    FROM job_timeline LEFT JOIN (SELECT runner, busy_at FROM runners) USING (runner)
    WHERE known_from = 'github' AND waited_until - queued_at >= empty_poll()
        AND job_key NOT IN (SELECT job_key FROM job_candidates WHERE is_ambiguous)
)

SELECT job_key, min(greatest(vacant_since, listed_at)) AS since, max(answered) AS until
FROM waiting JOIN polls USING (scale_set)
WHERE answered - greatest(vacant_since, listed_at) >= empty_poll() AND answered <= surely_waiting_until + INTERVAL 1 SECOND
    AND settles_here(answered)
GROUP BY ALL

-- The subject's jobs that an answer lists: all of a run's, else those that waited longest. Each has the usual time of
-- its longest stage.
WITH limits AS (SELECT 200 AS most_without_a_run, 30 AS least_slow_seconds, 2 AS times_the_usual),

longest AS (SELECT job_key FROM asked_jobs ORDER BY longest_seconds DESC, job_key LIMIT (SELECT most_without_a_run FROM limits)),

shown AS (FROM asked_jobs WHERE (SELECT names_run FROM asked) OR job_key IN (FROM longest)),

-- The other jobs that started without a fault on the same scale sets, in the hours around the subject.
baseline AS (
    SELECT job_key, scale_set, unnest(wait) AS span
    FROM nearby_jobs SEMI JOIN (FROM shown, limits WHERE outcome IN ('normal', 'late') AND longest_seconds >= least_slow_seconds) USING (scale_set)
    ANTI JOIN asked_jobs USING (job_key)
    WHERE has_started AND causes = []
),

usual AS (
    SELECT scale_set, stage AS longest_stage, median(seconds) AS usual_stage_seconds
    FROM (SELECT job_key, scale_set, span.stage, sum(epoch(span.until - span.since)) AS seconds FROM baseline GROUP BY ALL)
    GROUP BY ALL
)

SELECT
    shown.* REPLACE (if(
        outcome = 'normal' AND longest_seconds >= least_slow_seconds AND coalesce(longest_seconds >= times_the_usual * usual_stage_seconds, true),
        'slow', outcome
    ) AS outcome),
    usual_stage_seconds
FROM shown LEFT JOIN usual USING (scale_set, longest_stage), limits

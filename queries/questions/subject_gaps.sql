-- The holes that could affect the verdict: in the subject's sources, during its window or shortly before.
WITH limits AS (SELECT INTERVAL 20 MINUTE AS shortly_before, INTERVAL 2 MINUTE AS early_end, INTERVAL 1 MINUTE AS late_start),

subject AS (
    SELECT subject_scope.*, observed_since, observed_until, limits.* FROM subject_scope POSITIONAL JOIN extent POSITIONAL JOIN limits
),

-- Where the question sets no bound, the data does. A damaged file may have held the data's first or last rows.
unbounded AS (
    SELECT asked.since IS NULL AND job_count = 0 AS has_no_start, asked.until IS NULL AND (job_count = 0 OR ended < job_count) AS has_no_end
    FROM asked POSITIONAL JOIN (SELECT count(*) AS job_count, count(completed_at) AS ended FROM run_jobs)
)

SELECT source, hole.since, hole.until, reason, scale_set
FROM known_gaps AS hole, subject, unbounded
WHERE (is_everything OR scale_set IS NULL OR list_contains(scale_set_list, scale_set))
    AND (coalesce(hole.until >= subject.since - shortly_before, true) OR is_loss(reason) AND has_no_start)
    AND (coalesce(hole.since <= subject.until, true) OR is_loss(reason) AND has_no_end)
UNION ALL
SELECT 'cluster', observed_until, until, 'the cluster''s data ends before the window does', NULL
FROM subject WHERE observed_until < until - early_end AND NOT is_everything
UNION ALL
SELECT 'cluster', since, least(observed_since, until), 'the cluster''s data begins after the window does', NULL
FROM subject WHERE observed_since > since + late_start AND NOT is_everything
ORDER BY since, source

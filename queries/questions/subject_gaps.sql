-- The holes that could affect the verdict: in the subject's sources, during its window or shortly before.
WITH limits AS (SELECT INTERVAL 20 MINUTE AS shortly_before, INTERVAL 2 MINUTE AS early_end, INTERVAL 1 MINUTE AS late_start),

subject AS (
    SELECT subject_scope.*, observed_since, observed_until, limits.* FROM subject_scope POSITIONAL JOIN extent POSITIONAL JOIN limits
)

SELECT source, hole.since, hole.until, reason
FROM known_gaps AS hole, subject
WHERE (is_everything OR scale_set IS NULL OR list_contains(scale_set_list, scale_set))
    AND coalesce(hole.until >= subject.since - shortly_before, true) AND coalesce(hole.since <= subject.until, true)
UNION ALL
SELECT 'cluster', observed_until, until, 'the cluster''s data ends before the window does'
FROM subject WHERE observed_until < until - early_end AND NOT is_everything
UNION ALL
SELECT 'cluster', since, least(observed_since, until), 'the cluster''s data begins after the window does'
FROM subject WHERE observed_since > since + late_start AND NOT is_everything
ORDER BY since, source

-- How far the cluster's clocks are from GitHub's, if far: by the subject's own jobs, else by most of those around it.
WITH own AS (SELECT skew_seconds, is_cluster_skewed, is_shifted FROM shown_jobs WHERE skew_seconds IS NOT NULL),

-- A job that never started has no moment that both clocks dated.
neighbours AS (
    SELECT other.scale_set
    FROM (SELECT DISTINCT scale_set FROM shown_jobs WHERE NOT has_started) JOIN known_scale_sets AS home USING (scale_set)
    JOIN known_scale_sets AS other ON other.cluster IS NOT DISTINCT FROM home.cluster
),

others AS (
    SELECT skew_seconds, is_cluster_skewed, false AS is_shifted
    FROM nearby_jobs SEMI JOIN neighbours USING (scale_set)
    WHERE known_from = 'github' AND runner_was_seen AND NOT is_carried_over
    QUALIFY is_cluster_skewed AND avg(is_cluster_skewed::INTEGER) OVER () > 1 / 2
)

SELECT skew_seconds AS seconds, is_cluster_skewed AS is_of_cluster, is_shifted AS is_corrected
FROM (FROM own UNION ALL FROM others)
ORDER BY is_shifted DESC, abs(skew_seconds) DESC, skew_seconds, is_cluster_skewed
LIMIT 1

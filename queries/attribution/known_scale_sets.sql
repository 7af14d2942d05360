-- One row per scale set, as last seen in any period.
WITH runner_sets AS (SELECT scale_set, arg_max(runner_set, described_at) AS runner_set FROM digested_described_scale_sets GROUP BY ALL),

latest AS (
    SELECT * EXCLUDE (runner_set) FROM digested_described_scale_sets
    QUALIFY row_number() OVER (PARTITION BY scale_set ORDER BY is_described DESC, described_at DESC) = 1
)

SELECT
    scale_set, namespace, name, config_url, min_runners, max_runners, arc_version, cluster, config_secret, runner_group, labels,
    is_described, deleted_at, runner_set
FROM latest JOIN runner_sets USING (scale_set)

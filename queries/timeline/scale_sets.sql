-- One row per scale set, as last seen.
WITH named AS (
    SELECT scale_set, max(cluster) AS cluster FROM (
        SELECT scale_set, cluster FROM scale_set_names UNION SELECT scale_set, cluster FROM signals WHERE scale_set IS NOT NULL
    ) GROUP BY ALL
),

latest AS (
    FROM scale_set_specs QUALIFY row_number() OVER (PARTITION BY scale_set ORDER BY time DESC NULLS FIRST, nth DESC) = 1
),

limits AS (
    SELECT scale_set, arg_max(min_runners, fact_id) AS min_runners, arg_max(max_runners, fact_id) AS max_runners
    FROM targets GROUP BY ALL
)

SELECT
    scale_set,
    captured(scale_set, '([^:/]+)/[^/]*$') AS namespace,
    regexp_extract(scale_set, '[^/]*$') AS name,
    config_url,
    coalesce(latest.min_runners, if(spec IS NULL, limits.min_runners, 0)) AS min_runners,
    if(spec IS NULL, limits.max_runners, latest.max_runners) AS max_runners,
    version AS arc_version,
    named.cluster, config_secret, runner_group,
    runner_labels(coalesce(github_name, name), extra_labels) AS labels,
    spec IS NOT NULL AS is_described,
    if(change = 'DELETED', time, NULL) AS deleted_at
FROM named
LEFT JOIN latest USING (scale_set)
LEFT JOIN limits USING (scale_set)

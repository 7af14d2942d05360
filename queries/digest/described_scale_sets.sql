-- Each scale set as this period last saw it, with its newest runner set.
WITH runner_sets AS (
    SELECT scale_set, arg_max(if(signal = 'runner-set-found', detail, runner_set_of(runner)), fact_id) AS runner_set
    FROM signals WHERE signal IN ('runner-set-found', 'runner-created', 'pod-created')
    GROUP BY ALL
)

SELECT
    scale_set, namespace, name, config_url, min_runners, max_runners, arc_version, cluster, config_secret, runner_group, labels,
    is_described, deleted_at, runner_set, period.until AS described_at
FROM scale_sets LEFT JOIN runner_sets USING (scale_set), period

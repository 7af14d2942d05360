-- What the period shows of the installation as a whole, in one row.
WITH settings AS (SELECT arg_max(update_strategy, coalesce(time, '-infinity')) AS update_strategy FROM controller_settings),

nodes AS (SELECT max(status.nodeInfo.kubeletVersion) AS kubernetes_version FROM revisions),

seen AS (
    SELECT
        count(*) FILTER (about_job IS NULL) > 0 AS has_cluster_data,
        bool_or(signal = 'legacy-mode' OR regexp_matches(text, legacy_group_pattern())) AS is_legacy,
        bool_or(is_own_failure(signal, strength)) AS has_failed_step,
        max(namespace) FILTER (
            component = 'listener' AND origin != 'log' OR scope = 'controller'
            OR signal IN ('listener-pod-created', 'listener-exited', 'controller-started')
        ) AS controller_namespace
    FROM signals
),

strangers AS (SELECT count(pod) FILTER (is_foreign) > 0 AS has_foreign_pods FROM facts)

-- Each side has one row, and a positional join spares the planner from ordering them.
SELECT
    until AS described_at, update_strategy, kubernetes_version, controller_namespace,
    has_cluster_data, is_legacy, has_failed_step, has_foreign_pods
FROM period POSITIONAL JOIN settings POSITIONAL JOIN nodes POSITIONAL JOIN seen POSITIONAL JOIN strangers

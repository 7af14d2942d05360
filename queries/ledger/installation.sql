-- What is known of the installation as a whole, in one row.
-- Every whole spec has a GitHub address. A pasted part of one does not show that a bound is left at its default.
WITH specs AS (SELECT *, config_url IS NOT NULL AS has_whole_spec FROM known_scale_sets),

limits AS (
    SELECT coalesce(list({
        'name': scale_set, 'min_runners': if(is_described AND NOT has_whole_spec, nullif(min_runners, 0), min_runners),
        'max_runners': max_runners, 'has_whole_spec': has_whole_spec
    } ORDER BY scale_set), []) AS known_scale_sets
    FROM specs
),

newest AS (SELECT max(version_rank(known, as_of)).version FROM known_versions AS known, (SELECT as_of FROM extent) WHERE basis != 'shape')

SELECT
    (FROM newest) AS arc_version,
    -- From 0.15 there is none, whatever an earlier controller had.
    if(is_at_least((FROM newest), '0.15'), NULL, arg_max(update_strategy, described_at)) AS update_strategy,
    arg_max(kubernetes_version, described_at) AS kubernetes_version,
    max(controller_namespace) AS controller_namespace,
    bool_or(has_cluster_data) AS has_cluster_data, bool_or(is_legacy) AS is_legacy,
    bool_or(has_failed_step) AS has_failed_step, bool_or(has_foreign_pods) AS has_foreign_pods,
    (FROM limits) AS known_scale_sets
FROM digested_surroundings

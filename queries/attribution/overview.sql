-- The subject and its surroundings, in one row.
SELECT
    subject.*, as_of,
    (SELECT arg_max(version, coalesce(time, '-infinity')) FROM controller_settings) AS arc_version,
    (SELECT arg_max(update_strategy, coalesce(time, '-infinity')) FROM controller_settings) AS update_strategy,
    (SELECT max(status.nodeInfo.kubeletVersion) FROM revisions) AS kubernetes_version,
    (
        SELECT coalesce(list({'name': scale_set, 'min_runners': min_runners, 'max_runners': max_runners} ORDER BY scale_set), [])
        FROM scale_sets
    ) AS known_scale_sets,
    EXISTS (FROM signals WHERE signal = 'legacy-mode' OR contains(text, 'summerwind')) AS is_legacy,
    EXISTS (FROM signals) AS has_cluster_data,
    (SELECT min(repository) FROM job_timeline WHERE run_id = (SELECT run_id FROM asked)) AS run_repository,
    (SELECT list(DISTINCT attempt ORDER BY attempt) FROM job_timeline WHERE run_id = (SELECT run_id FROM asked)) AS run_attempts
FROM subject_scope AS subject, extent

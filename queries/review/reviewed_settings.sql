-- The scale sets whose risks were asked for, and what is unknown about each. One that has no name may be any.
SELECT
    settings_id, one.scale_set, name, namespace, cluster, controller_namespace, arc_version,
    coalesce(one.scale_set, 'the scale set in ' || origin.source) AS called,
    NOT is_whole AS is_partial,
    update_strategy IS NULL AND min_runners > 0 AND may_have_deadlock(arc_version) AS lacks_strategy,
    is_whole AND (controller_version IS NULL OR chart_version IS NULL) AS lacks_versions,
    is_whole AND runner_version IS NULL AND NOT is_on_own_server AS lacks_runner_version,
    version_numbers(runner_version)[:2] > (SELECT max(version_numbers(version)[:2]) FROM runner_releases) AS has_later_runner,
    is_on_own_server,
    is_whole AND settings_id NOT IN (SELECT settings_id FROM configured_quotas) AS lacks_quota
FROM configured_scale_sets AS one, asked
WHERE asked.scale_set IS NULL OR name IS NULL
    OR lower(replace(asked.scale_set, '_', '-')) IN (lower(one.scale_set), lower(name), lower(namespace || '/' || name))
    OR namespace IS NULL AND name = split_part(asked.scale_set, '/', 2)
ORDER BY one.scale_set, settings_id

-- One row per revision of an AutoscalingRunnerSet.
WITH sets AS (FROM revisions WHERE kind = 'AutoscalingRunnerSet')

SELECT
    scale_set, cluster, source, line, time, change, nth, is_latest, identity, created_at, deleting_since, version,
    status.phase,
    body -> 'spec' AS spec,
    spec ->> 'githubConfigUrl' AS config_url,
    if(json_type(spec, 'githubConfigSecret') = 'VARCHAR', spec ->> 'githubConfigSecret', NULL) AS config_secret,
    spec ->> 'runnerGroup' AS runner_group,
    try_cast(spec ->> 'minRunners' AS BIGINT) AS min_runners,
    try_cast(spec ->> 'maxRunners' AS BIGINT) AS max_runners,
    (spec ->> 'runnerScaleSetName') AS github_name,
    (spec ->> '$.runnerScaleSetLabels[*]') AS extra_labels
FROM with_scale_set(sets)

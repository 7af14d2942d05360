-- One row per job and scale set that could serve it: its runner's, else those whose host, scope and labels
-- fitted at the end of its wait.
WITH scopes AS (
    SELECT
        *,
        lower(captured(config_url, '://(?:www\.)?([^/:]+)')) AS host,
        lower(trim(captured(config_url, '://[^/]+/(.*)'), '/')) AS path
    FROM scale_set_versions
),

by_runner AS (
    SELECT job_key, coalesce(job.scale_set, runners.scale_set) AS scale_set
    FROM known_jobs AS job LEFT JOIN runners USING (runner)
    WHERE coalesce(job.scale_set, runners.scale_set) IS NOT NULL
),

-- A server can have two names, so a scale set also serves any host whose jobs it was seen to run.
served_hosts AS (SELECT DISTINCT (by_runner.scale_set, host) FROM by_runner JOIN known_jobs USING (job_key) WHERE host IS NOT NULL),

by_labels AS (
    SELECT job_key, scopes.scale_set
    FROM (FROM known_jobs ANTI JOIN by_runner USING (job_key)) AS job
    JOIN scopes ON
        len(job.labels) > 0 AND is_in_force(span, waited_until)
        AND list_has_all(scopes.labels, list_transform(job.labels, lambda label: plain_label(label)))
        AND (coalesce(scopes.host = lower(split_part(job.host, ':', 1)), true) OR (scopes.scale_set, job.host) IN (FROM served_hosts))
        AND coalesce(path LIKE 'enterprises/%' OR path IN (lower(repository), lower(split_part(repository, '/', 1))), true)
        AND coalesce(lower(scopes.runner_group) = lower(nullif(job.runner_group, '')), true)
        AND coalesce(starts_with(job.runner, left(scopes.name, 40)), true)
    QUALIFY rank() OVER (PARTITION BY job_key ORDER BY coalesce(deleted_at < queued_at, false), NOT is_described) = 1
),

matched AS (FROM by_runner UNION FROM by_labels),

by_flag AS (
    SELECT job_key, unnest(assumed_scale_sets) AS scale_set
    FROM known_jobs ANTI JOIN matched USING (job_key)
    WHERE NOT has_started AND NOT looks_hosted AND NOT stands_for_run(known_from, job_id, has_started)
)

SELECT job_key, scale_set, count(*) OVER (PARTITION BY job_key) > 1 AS is_ambiguous
FROM (FROM matched UNION FROM by_flag)

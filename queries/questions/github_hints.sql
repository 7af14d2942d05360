-- What the store knows about where a run may live, likeliest first, and the runner groups that may serve it.
SELECT
    (
        SELECT coalesce(list(DISTINCT url), []) FROM (
            SELECT body ->> '$.spec.githubConfigUrl' AS url FROM stored_objects WHERE kind = 'AutoscalingRunnerSet' AND json_valid(body)
            UNION ALL
            SELECT captured(text, config_url_pattern())
            FROM (FROM stored_logs WHERE regexp_matches(message, states_config_url_pattern()) LIMIT 2000)
        ) WHERE url IS NOT NULL
    ) AS config_urls,
    (
        SELECT coalesce(list(DISTINCT {'config_url': spec[1], 'name': spec[2]}), []) FROM (
            SELECT body ->> ['$.spec.githubConfigUrl', '$.spec.runnerGroup'] AS spec
            FROM stored_objects WHERE kind = 'AutoscalingRunnerSet' AND json_valid(body)
        ) WHERE spec[1] IS NOT NULL
    ) AS runner_groups,
    (
        SELECT coalesce(list(repository ORDER BY is_this_run DESC, mentions DESC), []) FROM (
            SELECT repository, bool_or(run_id = $run_id) AS is_this_run, count(*) AS mentions
            FROM (
                SELECT run_id, repository FROM stored_jobs
                UNION ALL
                SELECT run_id, body ->> '$.status.jobRepositoryName' FROM stored_objects WHERE run_id = $run_id AND json_valid(body)
                UNION ALL
                SELECT run_id, field(text, 'ownerName') || '/' || field(text, 'repoName') FROM stored_logs WHERE run_id IS NOT NULL
            )
            WHERE repository IS NOT NULL GROUP BY ALL
        )
    ) AS repositories

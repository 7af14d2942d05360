-- What names the runs, repositories, runners and scale sets around a run that are not its own, in small letters.
WITH of_jobs AS (
    SELECT job_key IN (SELECT job_key FROM run_jobs) AS is_own, unnest([run_id::VARCHAR, job_id::VARCHAR, repository, runner]) AS name
    FROM (FROM nearby_jobs UNION ALL BY NAME FROM run_jobs)
),

of_scale_sets AS (
    SELECT list_contains(scale_set_list, scale_set) AS is_own, unnest([scale_set, namespace, scale_sets.name, runner_set]) AS name
    FROM scale_sets, subject_scope
)

SELECT lower(name) AS name
FROM (FROM of_jobs UNION ALL BY NAME FROM of_scale_sets)
WHERE regexp_matches(name, '[^a-zA-Z]')  -- a name of one plain word, such as `build`, does not tell whose it is
GROUP BY lower(name)
HAVING NOT bool_or(is_own)

-- What names the runs, repositories, runners and scale sets around a run, in small letters, and which names are its own.
WITH limits AS (SELECT INTERVAL 1 HOUR AS aftermath, '[\w./-]+' AS word),

-- A job that holds a slot may have begun long before the run, and so may an incident.
quoted_jobs AS (
    SELECT job.* FROM digested_judged_jobs AS job
    SEMI JOIN (FROM cited_lines, limits) ON time BETWEEN queued_at AND coalesce(completed_at + aftermath, 'infinity')
),

of_jobs AS (
    SELECT job_key IN (SELECT job_key FROM run_jobs) AS is_own, unnest([run_id::VARCHAR, job_id::VARCHAR, repository, runner]) AS name
    FROM (FROM nearby_jobs UNION ALL BY NAME FROM quoted_jobs UNION ALL BY NAME FROM run_jobs)
),

-- The workflow's own words, and those of a fault of its job alone, which may name the scale set that it meant.
of_the_run AS (
    SELECT true AS is_own, unnest(regexp_extract_all(text, word)) AS name
    FROM limits, (
        SELECT concat_ws(' ', name, workflow, array_to_string(labels, ' ')) AS text FROM run_jobs
        UNION ALL
        SELECT detail FROM findings JOIN incident_details USING (incident_id) SEMI JOIN run_jobs USING (job_key) WHERE scale_set IS NULL
        UNION ALL
        SELECT controller_namespace FROM installation
    )
),

of_scale_sets AS (
    SELECT list_contains(scale_set_list, scale_set) AS is_own, unnest([scale_set, namespace, scale_sets.name, runner_set]) AS name
    FROM scale_sets, subject_scope
)

SELECT lower(name) AS name, bool_or(is_own) IS TRUE AS is_own
FROM (FROM of_jobs UNION ALL BY NAME FROM of_the_run UNION ALL BY NAME FROM of_scale_sets)
WHERE NOT regexp_full_match(name, '[a-zA-Z]+|\d{1,3}')  -- a plain word or a small number does not tell whose it is
GROUP BY lower(name)

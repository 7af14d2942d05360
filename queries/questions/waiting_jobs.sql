-- Each queued job, the longest wait first, with the position of the finding that holds it now, if one does.
WITH served_elsewhere AS (
    -- A label that is one letter off ours is no typo if other runners, such as another cluster's, take its jobs.
    SELECT job_key FROM queued_jobs SEMI JOIN (FROM asked_jobs WHERE has_started) USING (labels) WHERE scale_set IS NULL
),

blamed AS (
    SELECT job_key, causes, waited_until, unnest(blame, recursive := true) FROM queued_jobs ANTI JOIN served_elsewhere USING (job_key)
),

-- A job's causes are in the order in which `explain` gives them, so the first is the root.
holders AS (
    SELECT blamed.job_key, cause, position, waited_until - to_seconds(held_seconds) AS held_since
    FROM blamed JOIN findings USING (incident_id) JOIN incident_details USING (incident_id)
    WHERE is_subject AND blamed.certainty >= likely()
        -- Where pods fail one after another, the newest always looks like the job's way out.
        AND (state = 'ongoing' OR still_holds AND state != 'recovered')
    QUALIFY row_number() OVER (PARTITION BY blamed.job_key ORDER BY list_position(causes, cause), position) = 1
)

SELECT run_id, job_id, host, repository, workflow, name, scale_set, waiting_since AS since, stage, cause, position, held_since
FROM queued_jobs LEFT JOIN holders USING (job_key)
ORDER BY waiting_since, run_id, job_id

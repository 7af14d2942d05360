-- The jobs that this period settles, each with the scale sets that could serve it.
WITH candidates AS (
    SELECT job_key, list({'scale_set': scale_set, 'cluster': cluster} ORDER BY scale_set) AS candidates
    FROM job_candidates LEFT JOIN scale_sets USING (scale_set)
    GROUP BY ALL
),

starts AS (
    SELECT runner, list({'link': phase, 'since': since, 'until': until, 'is_seen': is_seen} ORDER BY since) AS runner_links
    FROM runner_phases WHERE phase NOT IN ('idle', 'busy', 'failing')
    GROUP BY ALL
),

refusals AS (SELECT job_key, min(until) AS refused_until FROM group_refusals GROUP BY ALL),

failed_steps AS (SELECT DISTINCT runner FROM signals WHERE is_own_failure(signal, strength)),

failed_in_own_log AS (SELECT about_job FROM signals WHERE is_own_failure(signal, strength) AND said_by = 'job' AND about_job IS NOT NULL)

SELECT
    job_key, run_id, job_id, attempt, name, host, repository, workflow, labels, status, conclusion, failed_step, known_from, source, line,
    scale_set, coalesce(candidates, []) AS candidates, is_hosted,
    (coalesce(waited_until, 'infinity') >= (SELECT min(span.since) FROM scale_set_versions)) IS TRUE AS knows_scale_sets,
    has_started AND completed_at IS NULL AND final_at > (SELECT as_of FROM extent) AS is_running,
    runner, own_runner, has_started, waited_unseen, is_carried_over, runner_links,
    epoch(runner_skew) AS runner_skew, epoch(cluster_skew) AS cluster_skew, epoch(clock_shift) != 0 AS is_shifted,
    gated_until, if(refused_until > waited_until, waited_until, refused_until) AS refused_until, is_unoffered, may_be_offered,
    runner_was_seen OR (job_id IN (FROM failed_in_own_log)) IS TRUE AS runner_was_seen,
    queued_at, assigned_at, runner_created_at, first_pod_at, last_pod_at, scheduled_at, container_at, connected_at,
    started_at, waited_until, completed_at, answered_at,
    -- A step of the workflow itself failed. Without GitHub's word, the runner's log must say so, and nothing else.
    coalesce(
        NOT regexp_matches(failed_step, runner_own_step_pattern())
        OR failed_step IS NULL AND (
            known_from = 'github' AND conclusion = 'timed_out' OR known_from = 'cluster' AND runner IN (FROM failed_steps)
        ),
        false
    ) AS has_own_failure
FROM job_timeline JOIN job_ends USING (job_key) LEFT JOIN candidates USING (job_key) LEFT JOIN starts USING (runner)
LEFT JOIN refusals USING (job_key) LEFT JOIN last_offers USING (job_key)
WHERE settles_here(final_at)

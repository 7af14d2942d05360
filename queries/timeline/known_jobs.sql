-- One row per job: those that GitHub listed, those that only the cluster saw start, and one stand-in for a run
-- that is known only through --scale-set and --since.
WITH limits AS (SELECT INTERVAL 5 SECOND AS rounding, INTERVAL 24 HOUR AS longest_queue),

-- A re-run lists again, under new ids, the jobs that it did not repeat. They keep their first start.
marked AS (
    SELECT jobs.*, coalesce(
        attempt > 1 AND status = 'completed' AND (
            completed_at < created_at - rounding
            OR runner IS NOT NULL AND attempt > min(attempt) OVER (PARTITION BY run_id, name, runner, started_at)
        ),
        false
    ) AS is_carried_over
    FROM jobs, limits
),

listed AS (
    SELECT
        jobs.*,
        -- A stored answer can be older than the start that the cluster saw.
        coalesce(jobs.runner, late.runner) AS taken_by,
        CASE
            WHEN jobs.runner IS NOT NULL THEN jobs.started_at
            WHEN late.runner IS NOT NULL THEN late.busy_at
            WHEN labels IS NULL AND (status = 'in_progress' OR conclusion IN ('success', 'failure')) THEN jobs.started_at
        END AS taken_at
    FROM marked AS jobs
    LEFT JOIN job_starts AS late
        ON late.run_id = jobs.run_id AND late.name = jobs.name AND jobs.runner IS NULL
        AND (jobs.status != 'completed' OR labels IS NULL) AND coalesce(late.busy_at >= jobs.created_at, true)
        AND late.runner NOT IN (SELECT runner FROM jobs WHERE runner IS NOT NULL)
    WHERE conclusion IS DISTINCT FROM 'skipped'
    QUALIFY row_number() OVER (PARTITION BY jobs.run_id, job_id ORDER BY late.busy_at) = 1
),

-- Without GitHub, the wait is known only from the moment that the listener heard of the job.
heard AS (
    SELECT
        start.*, created_at, connected_at, job_finished_at, job_result, gone_at,
        -- A runner that was still starting was made for an earlier job than the last one heard of: this one.
        least(rise.time, if(connected_at < coalesce(rise.time, start.started_at - INTERVAL 30 SECOND), NULL, created_at), start.started_at) AS heard_at,
        -- A job that came with a new listener, or out of a full queue, had been waiting for an unknown time.
        coalesce(session.time >= heard_at - INTERVAL 5 SECOND OR backlog.assigned > backlog.max_runners, false) AS waited_unseen,
        [rise.fact_id, backlog.fact_id, session.fact_id] AS heard_fact_ids
    FROM (
        FROM job_starts
        WHERE run_id IS NOT NULL AND coalesce(runner NOT IN (SELECT taken_by FROM listed WHERE taken_by IS NOT NULL AND NOT is_carried_over), true)
    ) AS start
    LEFT JOIN runners ON runners.runner = start.runner
    ASOF LEFT JOIN (FROM targets WHERE demand_rose) AS rise
        ON start.scale_set = rise.scale_set AND start.started_at + INTERVAL 1 SECOND >= rise.time
    ASOF LEFT JOIN (FROM targets WHERE assigned > 0) AS backlog
        ON start.scale_set = backlog.scale_set AND coalesce(created_at, start.started_at) - INTERVAL 2 SECOND >= backlog.time
    ASOF LEFT JOIN (FROM signals WHERE signal = 'listener-session') AS session
        ON start.scale_set = session.scale_set AND rise.time + INTERVAL 1 SECOND >= session.time
),

everything AS (
    -- GitHub's times are put on the cluster's clock, by which its faults are dated.
    SELECT
        run_id, job_id, attempt, name, host, repository, workflow, labels, runner_group, conclusion, failed_step,
        if(taken_at IS NOT NULL AND status != 'completed', 'in_progress', status) AS status,
        taken_by AS runner, is_carried_over, runner_skew, cluster_skew, coalesce(correction, INTERVAL 0 SECOND) AS clock_shift,
        coalesce(created_at, started_at) + clock_shift AS queued_at, taken_at + clock_shift AS started_at,
        completed_at + clock_shift AS completed_at,
        -- Where webhooks or polls follow a job, its gate counts until it is proved open, so that none of it is blamed on ARC.
        if(is_followed, coalesce(open_by, 'infinity'), last_gated_at) AS last_gated_at,
        -- GitHub ends a job that stays queued, but the delivery that says so may never come.
        if(is_delivery(capture) AND status = 'queued', greatest(created_at, open_by) + (SELECT longest_queue FROM limits), NULL) AS expires_at,
        -- A poll's answer stands until the next one, so its time does not say when the job was last known to wait.
        if(is_poll(capture), NULL, time) AS answered_at,
        source, line, taken_by IS NOT NULL OR taken_at IS NOT NULL AS has_started, 'github' AS known_from
    FROM listed
    LEFT JOIN clock_skews ON clock_skews.runner = listed.runner AND NOT is_carried_over
    LEFT JOIN job_gates USING (run_id, job_id)
    UNION ALL BY NAME
    SELECT
        run_id, attempt, name, repository, runner, heard.scale_set, started_at, job_finished_at AS completed_at,
        if(job_finished_at IS NULL AND gone_at IS NULL, 'in_progress', 'completed') AS status,
        CASE lower(job_result) WHEN 'succeeded' THEN 'success' WHEN 'failed' THEN 'failure' WHEN 'canceled' THEN 'cancelled' END AS conclusion,
        heard_at AS queued_at, waited_unseen, heard_fact_ids, runner_key, true AS has_started, 'cluster' AS known_from
    FROM heard
    UNION ALL BY NAME
    SELECT run_id, job_id, attempt, 'queued' AS status, since AS queued_at, is_start_unknown, false AS has_started, 'user' AS known_from
    FROM assumed WHERE is_stand_in
),

told AS (
    SELECT job.*, assumed.until AS assumed_until, assumed.scale_sets AS assumed_scale_sets
    FROM everything AS job LEFT JOIN assumed ON coalesce(assumed.run_id = job.run_id, assumed.job_id = job.job_id)
)

SELECT
    stable_id((known_from, run_id, job_id, attempt, runner_key)) AS job_key,
    told.* EXCLUDE (assumed_until, runner_key, last_gated_at, expires_at) REPLACE (is_carried_over IS TRUE AS is_carried_over),
    greatest(queued_at, if(has_started, started_at, coalesce(completed_at, assumed_until, least(greatest(answered_at, as_of), expires_at)))) AS waited_until,
    CASE WHEN is_at_gate(status) THEN waited_until WHEN last_gated_at > queued_at THEN least(last_gated_at, waited_until) END AS gated_until,
    coalesce(
        runner_group = 'GitHub Actions' OR runner LIKE 'GitHub Actions %' OR runner = 'Hosted Agent'
        OR len(labels) = 1 AND regexp_matches(labels[1], '^(ubuntu|windows|macos)-(latest|slim|\d[\d.]*)(-(arm|x?large|intel))?$'),
        false
    ) AS looks_hosted
FROM told, extent

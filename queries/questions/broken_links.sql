-- One row per held job, the worst off first: the link of its chain that did not come or came late, and its usual time.
WITH limits AS (SELECT 30 AS least_telling_seconds, 15 AS least_late_seconds, 2 AS times_the_usual, 45 AS seconds_without_a_usual),

-- What holds a job now matters most, once it has lasted. Otherwise it is what held it longest.
stalled AS (
    SELECT
        job_key, link, owner, if(state = 'not-offered' AND gate_seconds > 0, 'let-through', state) AS state, is_seen, since, until,
        is_last AND NOT has_started AND completed_at IS NULL AS is_open
    FROM chain_stretches JOIN held_jobs USING (job_key), limits
    WHERE (seconds >= least_late_seconds OR is_open) AND NOT has_ended_oddly
    QUALIFY row_number() OVER (
        PARTITION BY job_key ORDER BY is_open AND seconds >= least_telling_seconds DESC, seconds DESC, since, link, owner
    ) = 1
),

lost AS (
    SELECT job_key, link, owner, state, runner_was_seen AS is_seen, started_at AS since, completed_at AS until, completed_at IS NULL AS is_open
    FROM held_jobs JOIN chain_states ON state = if(has_own_failure, 'runner-troubled', 'runner-lost')
    WHERE has_ended_oddly
),

broken AS (FROM stalled UNION ALL FROM lost),

-- A hole in what would have shown the owner's work.
holes AS (
    SELECT job_key, arg_max({'source': hole.source, 'since': hole.since, 'until': hole.until, 'reason': reason}, (hole.until, hole.source)) AS gap
    FROM broken JOIN held_jobs AS job USING (job_key)
    JOIN known_gaps AS hole ON coalesce(hole.scale_set = job.scale_set, true) AND shows_work_of(owner, hole.source, own_runner)
    WHERE state NOT IN ('at-gate', 'refused', 'no-scale-set')
        AND least(hole.until, broken.until) - greatest(hole.since, broken.since) >= (broken.until - broken.since) * least_share_of_wait()
    GROUP BY job_key
),

sound_links AS (
    SELECT scale_set, unnest(list_append(runner_links, {'link': 'offered', 'since': queued_at, 'until': assigned_at, 'is_seen': NOT at_least})) AS one
    FROM nearby_jobs SEMI JOIN held_jobs USING (scale_set) ANTI JOIN held_jobs USING (job_key)
    WHERE outcome IN ('normal', 'user-failure') AND gate_seconds = 0
),

usual AS (
    SELECT scale_set, one.link, median(epoch(one.until - one.since)) AS usual_seconds
    FROM sound_links WHERE one.is_seen AND isfinite(one.until)
    GROUP BY ALL
),

timed AS (
    SELECT
        broken.*, scale_set, usual_seconds,
        to_seconds(if(usual_seconds IS NULL, seconds_without_a_usual, greatest(times_the_usual * usual_seconds, least_late_seconds))) AS allowance
    FROM broken JOIN held_jobs USING (job_key) LEFT JOIN usual USING (scale_set, link), limits
)

SELECT
    job_key, link, owner, state, is_seen AND gap IS NULL AS is_seen, gap, since, until, is_open, usual_seconds,
    if(state NOT IN ('at-gate', 'let-through') AND link != 'job-ended' AND since + allowance < until, since + allowance, NULL) AS overdue_since,
    cluster, namespace, name, (SELECT controller_namespace FROM installation) AS controller_namespace
FROM timed LEFT JOIN holes USING (job_key) LEFT JOIN known_scale_sets USING (scale_set)
ORDER BY state = 'at-gate', NOT is_open, link != 'job-ended', until - since DESC, job_key

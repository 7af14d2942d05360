-- The jobs of each stretch of time that is replayed, with those from before that still waited or ran. Times are in seconds.
-- Only a job that counts is judged by its wait. Any other is there for the runner that it took, and arrives when it got that.
WITH limits AS (SELECT INTERVAL 15 MINUTE AS longest_sound_start),

hours AS (
    SELECT *, unnest(generate_series(date_trunc('hour', since), until, INTERVAL 1 HOUR)) AS hour FROM replay_stretches
),

chosen AS (
    SELECT stretch, since, until, follows_fault, job.* EXCLUDE (hour)
    FROM chosen_hourly_jobs AS job JOIN hours USING (scale_set, hour)
    WHERE hour = date_trunc('hour', greatest(arrived_at, since)) AND arrived_at < until AND greatest(waited_until, ended_at) >= since
),

observed AS (SELECT *, scale_set AS strand FROM replay_observation),

-- A pause that is shorter than a listener's poll is no gap in the recording.
recorded AS (
    SELECT scale_set, min(since) - longest_poll() AS since, max(until) + longest_poll() AS until
    FROM with_stretch(observed, longest_poll())
    GROUP BY scale_set, stretch
),

examined AS (
    SELECT
        chosen.*, (chosen.waited_until <= recorded.until) IS NOT TRUE OR waited_unseen AS is_unseen,
        fault_since IS NOT NULL OR follows_fault AND arrived_at < chosen.since AS has_fault,
        -- In a gap, nobody saw whether a fault held the job up.
        coalesce(fault_since, if(is_unseen OR has_fault, arrived_at, NULL)) AS disturbed_since
    FROM chosen ASOF LEFT JOIN recorded ON chosen.scale_set = recorded.scale_set AND arrived_at >= recorded.since
),

held AS (
    SELECT stretch AS strand, arrived_at AS since, held_until AS until, disturbed_since, has_fault FROM examined WHERE held_until > arrived_at
),

-- A backlog lasts for as long as some job is held. From the first fault in it, it is that fault's doing.
disturbances AS (
    SELECT strand AS stretch, min(disturbed_since) AS since, max(until) AS until, bool_or(has_fault) AS has_fault
    FROM with_stretch(held, INTERVAL 0 SECOND) AS backlog
    GROUP BY strand, backlog.stretch
    HAVING min(disturbed_since) IS NOT NULL
),

judged AS (
    SELECT
        job.*,
        CASE
            WHEN arrived_at < job.since THEN 'earlier'
            WHEN job.has_fault THEN 'fault'
            WHEN is_unseen THEN 'unseen'
            WHEN held_until > arrived_at AND arrived_at < disturbance.until THEN if(disturbance.has_fault, 'fault', 'unseen')
            -- The moment at which a gate opened is known too roughly.
            WHEN was_withheld THEN 'withheld'
            -- No runner came, and not for want of a slot: GitHub lost the job, or the news of its end was lost.
            WHEN NOT has_started AND waited_until - arrived_at > longest_sound_start + to_milliseconds(full_milliseconds) THEN 'withheld'
            ELSE 'counts'
        END AS standing
    FROM examined AS job
    ASOF LEFT JOIN disturbances AS disturbance ON job.stretch = disturbance.stretch AND job.waited_until > disturbance.since
    CROSS JOIN limits
)

SELECT
    stretch, standing,
    epoch(CASE
        WHEN standing = 'counts' THEN arrived_at
        ELSE least(greatest(arrived_at, coalesce(runner_created_at, waited_until)), if(standing = 'earlier', since, NULL))
    END) AS arrived,
    epoch(waited_until) AS waited_until, has_started,
    epoch(if(has_started AND ended_at < waited_until, waited_until, ended_at)) AS ended,
    epoch(runner_created_at) AS runner_created,
    epoch(CASE
        -- The retries of a spare runner may be those of a fault that held up no job.
        WHEN was_retried AND connected_at <= arrived_at THEN NULL
        WHEN connected_at IS NOT NULL THEN connected_at
        -- Without its log, a runner that the job had to wait for was ready when the job started.
        WHEN coalesce(container_at, runner_created_at) > arrived_at THEN waited_until
    END) AS runner_ready,
    at_least
FROM judged

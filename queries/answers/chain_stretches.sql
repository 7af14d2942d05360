-- Each held job's wait, cut into stretches of one state. Moments in between do not end a stretch.
WITH limits AS (SELECT INTERVAL 15 SECOND AS longest_interruption, INTERVAL 2 MINUTE AS early_end),

-- The cluster's data always ends a little before GitHub's answer.
waits AS (
    SELECT
        job_key, scale_set, knows_scale_sets, has_started, runner_links, gate_opened_at, refused_until, passed_over_since, passed_over_until,
        observed_since, observed_until, queued_at AS wait_since,
        if(observed_until > queued_at AND waited_until BETWEEN observed_until AND observed_until + early_end, observed_until, waited_until) AS wait_until
    FROM held_jobs, extent, limits
),

claims AS (
    SELECT job_key, state, is_seen, since, until FROM waits JOIN nearby_states USING (scale_set) WHERE since < wait_until AND until > wait_since
    UNION ALL
    SELECT job_key, 'own-runner-not-' || one.link, one.is_seen, one.since, one.until FROM (SELECT job_key, unnest(runner_links) AS one FROM waits)
    UNION ALL
    SELECT job_key, 'at-gate', true, wait_since, gate_opened_at FROM waits WHERE gate_opened_at IS NOT NULL
    UNION ALL
    SELECT job_key, 'refused', true, wait_since, refused_until FROM waits WHERE refused_until IS NOT NULL
    UNION ALL
    SELECT job_key, 'not-offered', true, passed_over_since, passed_over_until FROM waits WHERE passed_over_until IS NOT NULL
    UNION ALL
    SELECT job_key, 'no-scale-set', true, observed_since, observed_until FROM waits WHERE scale_set IS NULL AND knows_scale_sets AND NOT has_started
    UNION ALL
    -- A listener whose log stops may have hung, or may just not be recorded any more.
    SELECT job_key, 'listener-silent', false, min(since), any_value(observed_until)
    FROM waits JOIN nearby_states USING (scale_set) WHERE state IN ('not-offered', 'listening', 'at-limit', 'runner-asked-for') GROUP BY job_key
    UNION ALL
    SELECT job_key, 'out-of-sight', false, wait_since, wait_until FROM waits
),

ranked AS (
    SELECT job_key, precedence, is_seen, greatest(since, wait_since) AS since, least(until, wait_until) AS until
    FROM claims JOIN waits USING (job_key) JOIN chain_states USING (state)
    WHERE claims.since < wait_until AND claims.until > wait_since
),

pieces AS (
    SELECT job_key, cut AS since, lead(cut) OVER (PARTITION BY job_key ORDER BY cut) AS until
    FROM (SELECT DISTINCT job_key, unnest([since, until]) AS cut FROM ranked)
),

won AS (
    SELECT piece.job_key, piece.since, piece.until, min({'precedence': precedence, 'is_unseen': NOT is_seen}) AS claim
    FROM pieces AS piece JOIN ranked AS claim ON claim.job_key = piece.job_key AND claim.since <= piece.since AND piece.until <= claim.until
    GROUP BY ALL
),

-- A stall is one stretch, whichever runner suffers it.
spans AS (
    SELECT job_key, state, link, owner, NOT claim.is_unseen AS is_seen, since, until, (job_key, link, owner) AS strand
    FROM won JOIN chain_states ON precedence = claim.precedence
),

parts AS (
    SELECT
        job_key, link, owner, stretch, state, is_seen,
        min(since) AS since, max(until) AS until, sum(epoch(until - since)) AS seconds
    FROM with_stretch(spans, (SELECT longest_interruption FROM limits))
    GROUP BY ALL
)

SELECT
    job_key, link, owner, arg_max(state, (seconds, state)) AS state, arg_max(is_seen, (seconds, state, is_seen)) AS is_seen,
    min(since) AS since, max(until) AS until, sum(seconds) AS seconds,
    max(until) >= any_value(wait_until) - (SELECT longest_interruption FROM limits) AS is_last
FROM parts JOIN waits USING (job_key)
GROUP BY job_key, link, owner, stretch

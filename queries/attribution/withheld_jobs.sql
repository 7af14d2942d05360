-- One row per job of one period, with how long GitHub kept it to itself: at a gate, by a runner group's rules, or by passing it over.
WITH limits AS (SELECT INTERVAL 2 MINUTE AS shortest_unstated_gate),

passed AS (
    SELECT job_key, min(since) AS since, max(until) AS until
    FROM passed_over_by_period SEMI JOIN blamed_period USING (number)
    GROUP BY ALL
),

timed AS (
    SELECT
        job_key, queued_at, waited_until, gated_until, refused_until, gated_until IS NOT NULL AS is_gate_stated,
        if(since < queued_at, queued_at, since) AS passed_over_since,
        if(until - queued_at >= empty_poll(), least(until, waited_until), NULL) AS passed_over_until,
        passed_over_until >= passed_over_since + shortest_unstated_gate AS was_long_passed_over,
        (was_long_passed_over OR passed_over_until IS NOT NULL AND assigned_at IS NULL) AND is_unoffered AS is_still_passed_over,
        has_started OR may_be_offered AND waited_until >= passed_over_until + shortest_odd_wait() AS was_offered
    FROM period_jobs LEFT JOIN passed USING (job_key), limits
)

SELECT
    job_key, is_gate_stated, is_still_passed_over,
    passed_over_since, if(is_still_passed_over, waited_until, passed_over_until) AS passed_over_until,
    -- Once a gate has opened, GitHub's job list no longer shows it. A job that was passed over and then offered was at one.
    was_offered AND refused_until IS NULL AND (is_gate_stated OR was_long_passed_over) AS was_let_through,
    if(is_gate_stated, queued_at, passed_over_since) AS gate_closed_at,
    if(was_let_through, greatest(gated_until, passed_over_until), gated_until) AS gate_opened_at
FROM timed

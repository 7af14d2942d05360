-- The runners that a later period needs. A runner is carried whole, since half of one looks like a runner that is stuck.
WITH needed AS (FROM facts SEMI JOIN needed_facts USING (fact_id)),

-- A fault that is not final may yet be judged by the runners that there were at one of these moments.
moments AS (
    SELECT scale_set, time FROM needed WHERE signal = 'listener-deleted'
    UNION
    SELECT scale_set, waited_until FROM job_timeline JOIN job_ends USING (job_key), horizon
    WHERE is_unsettled(wait_final_at) AND waited_until < settles_until
)

SELECT runner FROM runner_ends, horizon WHERE final_at >= carries_until
UNION SELECT runner FROM needed
UNION SELECT runner FROM placed_sightings WHERE is_unsettled(final_at)
UNION SELECT own_runner FROM job_timeline JOIN job_ends USING (job_key), horizon WHERE final_at >= carries_until
UNION SELECT subject.name FROM revisions, horizon WHERE subject.kind = 'ephemeralrunner' AND time >= carries_until
UNION
SELECT runner FROM runners JOIN moments USING (scale_set)
WHERE created_at <= time + INTERVAL 1 MINUTE AND coalesce(greatest(gone_at, done_at) >= time, true)

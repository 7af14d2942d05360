-- Each scale set that exists where the cluster's data ends: what it is waiting for, and how many jobs it has.
WITH last_states AS (
    SELECT scale_set, list(state ORDER BY precedence) AS states
    FROM (SELECT DISTINCT scale_set, state FROM latest_states WHERE is_seen AND until >= (SELECT observed_until FROM extent))
    JOIN chain_states USING (state)
    GROUP BY scale_set
),

queues AS (SELECT scale_set, count(*) AS waiting FROM queued_jobs GROUP BY scale_set),

work AS (SELECT scale_set, count(*) AS running FROM candidate_jobs WHERE is_running GROUP BY scale_set)

SELECT
    scale_set AS name, min_runners, max_runners, coalesce(states, []) AS states,
    coalesce(waiting, 0) AS waiting, coalesce(running, 0) AS running
FROM scale_sets LEFT JOIN last_states USING (scale_set) LEFT JOIN queues USING (scale_set) LEFT JOIN work USING (scale_set)
WHERE deleted_at IS NULL OR waiting > 0
ORDER BY scale_set

-- GitHub's answers that refuse a job. One scale set whose group is open or unknown could still take it.
WITH refusals AS (FROM group_answers QUALIFY bool_and(signal IS NOT DISTINCT FROM 'group-refuses') OVER (PARTITION BY job_key)),

-- GitHub is asked again for as long as the job is queued, and an answer that has not changed is not stored.
last_asked AS (
    SELECT
        job_key, served_by, has_started, waited_until,
        greatest(try_cast(field(text, 'asked_at') AS TIMESTAMP), if(status = 'queued', answered_at, NULL)) AS asked_at
    FROM refusals JOIN (SELECT job_key, status, has_started, waited_until, answered_at FROM job_timeline) USING (job_key)
),

-- If the job has started since, or the listener has heard of a new job, the group may have been opened right after that.
doubted AS (
    SELECT job_key, max(least(asked_at, waited_until)) AS proven_until
    FROM last_asked
    ASOF LEFT JOIN (SELECT scale_set, time FROM targets WHERE demand_rose) AS rise ON rise.scale_set = served_by AND waited_until >= rise.time
    WHERE has_started OR rise.time > asked_at
    GROUP BY ALL
)

SELECT refusals.* REPLACE (coalesce(proven_until, until) AS until)
FROM refusals LEFT JOIN doubted USING (job_key)

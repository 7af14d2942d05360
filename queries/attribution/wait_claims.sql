-- Everything that claims a part of a job's wait. Where claims overlap, the one whose ground comes first here wins.
WITH grounds AS (
    SELECT [
        'gate', 'root cause', 'cause', 'passed over', 'runner without a pod', 'pods that failed', 'pod without a node', 'running container', 'pod',
        'connected runner', 'possible cause', 'absent listener', 'no offer', 'runner on its way', 'nothing'
    ] AS by_precedence
),

-- Times of one pod come from several clocks, some of them in whole seconds. A step that is prompt takes less than `prompt`.
limits AS (SELECT INTERVAL 1 SECOND AS rounding, INTERVAL 2 SECOND AS same_pod_within, INTERVAL 30 SECOND AS prompt),

by_milestones AS (
    SELECT job_key, unnest([
        {'ground': 'passed over', 'stage': 'unassigned', 'since': passed_over_since, 'until': passed_over_until},
        {'ground': 'runner without a pod', 'stage': 'registering', 'since': runner_created_at, 'until': coalesce(first_pod_at, waited_until)},
        {'ground': 'pods that failed', 'stage': 'retrying', 'since': first_pod_at, 'until': if(last_pod_at > first_pod_at + same_pod_within, last_pod_at, NULL)},
        {'ground': 'pod without a node', 'stage': 'scheduling', 'since': first_pod_at, 'until': if(scheduled_at >= last_pod_at - rounding, scheduled_at, NULL)},
        {'ground': 'running container', 'stage': 'connecting', 'since': if(container_at >= last_pod_at - rounding, container_at, NULL), 'until': coalesce(connected_at, waited_until)},
        {'ground': 'pod', 'stage': 'pod-starting', 'since': first_pod_at, 'until': coalesce(connected_at, waited_until)},
        {'ground': 'connected runner', 'stage': 'connecting', 'since': if(connected_at > queued_at, connected_at, NULL), 'until': connected_at + prompt},
        {'ground': 'no offer', 'stage': 'unassigned', 'since': queued_at, 'until': if(connected_at <= queued_at, waited_until, assigned_at)},
        {'ground': 'runner on its way', 'stage': 'registering', 'since': assigned_at, 'until': if(runner_created_at < assigned_at + prompt, runner_created_at, NULL)},
        {'ground': 'nothing', 'stage': 'unknown', 'since': queued_at, 'until': waited_until}
    ], recursive := true)
    FROM period_jobs JOIN withheld_jobs USING (job_key), limits
    WHERE NOT is_carried_over
),

-- A job that is still at its gate has that for a cause.
by_gates AS (
    SELECT job_key, 'gate' AS ground, 'github-gate' AS stage, gate_closed_at AS since, gate_opened_at AS until, cause
    FROM withheld_jobs LEFT JOIN (SELECT job_key, min(cause) AS cause FROM blame WHERE stage = 'github-gate' GROUP BY ALL) USING (job_key)
),

by_absences AS (
    SELECT job_key, 'absent listener' AS ground, 'no-listener' AS stage, since, until
    FROM period_jobs JOIN (FROM absences_by_period SEMI JOIN blamed_period USING (number)) USING (scale_set)
    WHERE since < waited_until AND until > queued_at
),

by_incidents AS (
    SELECT
        job_key, stage, since, until, if(certainty >= likely(), cause, NULL) AS cause,
        CASE WHEN certainty < likely() THEN 'possible cause' WHEN result_count > 0 THEN 'root cause' ELSE 'cause' END AS ground
    FROM blame
)

SELECT
    job_key, list_position(by_precedence, ground) AS precedence, stage, cause,
    greatest(since, queued_at) AS since, least(until, waited_until) AS until
FROM (FROM by_gates UNION ALL BY NAME FROM by_milestones UNION ALL BY NAME FROM by_absences UNION ALL BY NAME FROM by_incidents) AS claim
JOIN period_jobs USING (job_key), grounds
WHERE claim.since < waited_until AND claim.until > queued_at AND claim.since < claim.until AND queued_at < waited_until

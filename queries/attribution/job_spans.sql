-- Each job's wait, cut into spans that do not overlap and add up. Where claims overlap, the lowest rank wins:
-- a blamed incident, then what the job's runner was doing, then the listener's absence.
WITH claims AS (
    SELECT job_key, unnest([
        {'rank': 4, 'stage': 'registering', 'since': runner_created_at, 'until': coalesce(first_pod_at, waited_until)},
        {'rank': 4, 'stage': 'retrying', 'since': first_pod_at, 'until': if(last_pod_at > first_pod_at + INTERVAL 2 SECOND, last_pod_at, NULL)},
        {'rank': 5, 'stage': 'scheduling', 'since': first_pod_at, 'until': if(scheduled_at >= last_pod_at - INTERVAL 1 SECOND, scheduled_at, NULL)},
        {'rank': 7, 'stage': 'pod-starting', 'since': first_pod_at, 'until': coalesce(connected_at, waited_until)},
        {'rank': 6, 'stage': 'connecting', 'since': if(container_at >= last_pod_at - INTERVAL 1 SECOND, container_at, NULL), 'until': coalesce(connected_at, waited_until)},
        {'rank': 8, 'stage': 'connecting', 'since': if(connected_at > queued_at, connected_at, NULL), 'until': least(waited_until, connected_at + INTERVAL 30 SECOND)},
        {'rank': 10, 'stage': 'unassigned', 'since': queued_at, 'until': if(connected_at IS NULL OR connected_at > queued_at, assigned_at, waited_until)},
        {'rank': 11, 'stage': 'registering', 'since': assigned_at, 'until': if(runner_created_at < assigned_at + INTERVAL 30 SECOND, runner_created_at, NULL)},
        {'rank': 12, 'stage': 'unknown', 'since': queued_at, 'until': waited_until}
    ], recursive := true), NULL AS cause
    FROM job_timeline
    UNION ALL
    SELECT job_key, 9, 'no-listener', since, until, NULL FROM job_timeline JOIN listener_absences USING (scale_set)
    UNION ALL
    SELECT blame.job_key, 1 + (len(consequences) = 0)::INT, blame.stage, since, until, cause
    FROM blame JOIN standing_incidents USING (incident_id)
    WHERE blame.certainty >= 2
    UNION ALL
    SELECT blame.job_key, 8.5, blame.stage, since, until, NULL FROM blame WHERE certainty = 1
),

clipped AS (
    SELECT job_key, rank, stage, cause, greatest(since, queued_at) AS since, least(until, waited_until) AS until
    FROM claims JOIN job_timeline USING (job_key)
    WHERE since < waited_until AND until > queued_at AND since < until AND queued_at < waited_until
),

pieces AS (
    SELECT job_key, cut AS since, lead(cut) OVER (PARTITION BY job_key ORDER BY cut) AS until
    FROM (SELECT DISTINCT job_key, unnest([since, until]) AS cut FROM clipped)
),

won AS (
    SELECT piece.job_key, piece.since, piece.until, arg_min({'stage': stage, 'cause': cause}, (rank, stage)) AS claim
    FROM pieces AS piece JOIN clipped ON clipped.job_key = piece.job_key AND clipped.since <= piece.since AND piece.until <= clipped.until
    GROUP BY ALL
)

SELECT job_key, claim.stage, claim.cause, min(since) AS since, max(until) AS until
FROM (
    SELECT *, row_number() OVER (PARTITION BY job_key ORDER BY since) - row_number() OVER (PARTITION BY job_key, claim ORDER BY since) AS stretch
    FROM won
)
GROUP BY job_key, claim, stretch

-- One row per sighting, with whom it concerns. What GitHub said about a job concerns that job alone.
WITH limits AS (SELECT INTERVAL 2 SECOND AS whole_second_slack, INTERVAL 15 SECOND AS two_clocks_slack),

-- A team's rule may quote a line that is no fact.
lines_of_jobs AS (SELECT source, line, min(about_job) AS job_of_line FROM github_statements GROUP BY ALL),

scoped AS (
    SELECT
        sighting.* EXCLUDE (confidence) REPLACE (
            coalesce(since, time) AS since,
            coalesce(scope, if(sighting.scale_set IS NULL, 'unknown', 'scale-set')) AS scope,
            coalesce(seen_at, time, 'infinity') AS seen_at
        ),
        certainty_of(confidence) AS certainty, if(fact_id IS NULL, job_of_line, job_of_fact) AS about_job,
        -- What befalls a busy runner concerns its job alone.
        CASE
            WHEN confidence IS NULL THEN if(took_job, sighting.runner, NULL)
            WHEN sighting.scope = 'runner' OR strikes_jobs AND took_job AND coalesce(busy_at <= time + whole_second_slack, true) THEN sighting.runner
        END AS struck_runner
    FROM sightings AS sighting
    JOIN cause_rules USING (cause)
    LEFT JOIN runners ON runners.runner = sighting.runner AND runners.scale_set = sighting.scale_set
    LEFT JOIN (SELECT fact_id, about_job AS job_of_fact FROM facts WHERE about_job IS NOT NULL) USING (fact_id)
    LEFT JOIN lines_of_jobs USING (source, line)
    CROSS JOIN limits
    WHERE confidence IS NULL OR certainty IS NOT NULL
),

from_github AS (
    SELECT told.* REPLACE (
        job.job_key AS job_key, job.scale_set AS scale_set, 'runner' AS scope, job.runner AS runner, job.runner AS pod,
        coalesce(job.runner, 'of job ' || job_id) AS struck_runner,  -- `gh run view` names no runner
        -- A step that was cancelled or timed out might have survived what it printed.
        if(conclusion != 'failure' AND signal NOT IN ('runner-lost', 'runner-vanished') AND certainty > possible(), possible(), certainty)
            AS certainty
    )
    FROM scoped AS told JOIN job_timeline AS job ON job_id = about_job
    WHERE told.job_key IS NULL AND NOT is_hosted AND NOT is_carried_over
),

seen_in_job AS (
    SELECT seen.* REPLACE (job.job_key AS job_key)
    FROM scoped AS seen JOIN job_timeline AS job ON job.runner = struck_runner AND job.scale_set = seen.scale_set, limits
    WHERE about_job IS NULL AND seen.since <= completed_at + two_clocks_slack
),

-- What struck each job, by the cluster's account or by its own log's.
struck AS (
    SELECT job_key, cause, max(certainty) AS certainty, min(since) AS since, bool_or(about_job IS NULL) AS was_seen
    FROM (FROM seen_in_job UNION ALL FROM from_github WHERE signal != 'runner-vanished')
    WHERE certainty IS NOT NULL
    GROUP BY ALL
),

-- GitHub notices a lost runner minutes late, and not why. Where a related cause says why, its word only supports that.
explained AS (
    SELECT lost.* REPLACE (struck.cause AS cause, NULL AS certainty, least(struck.since, lost.since) AS since)
    FROM from_github AS lost
    JOIN struck USING (job_key)
    JOIN cause_rules AS own ON own.cause = lost.cause
    JOIN cause_rules AS other ON other.cause = struck.cause
    WHERE signal = 'runner-vanished' AND struck.certainty >= likely()
        AND (other.cause = own.cause OR list_contains(other.leads_to, own.cause) OR list_contains(own.overrides, other.cause))
),

told AS (FROM explained UNION ALL FROM from_github ANTI JOIN explained USING (fact_id)),

-- A fault that the cluster saw on the same runner is one incident with GitHub's word on it.
merged AS (
    SELECT told.* REPLACE (
        if(was_seen, NULL, job_key) AS job_key,
        if(was_seen, least(told.since, struck.since), told.since) AS since,
        if(was_seen AND told.certainty IS NOT NULL, greatest(told.time, struck.since), until) AS until
    )
    FROM told LEFT JOIN struck USING (job_key, cause)
)

FROM scoped WHERE about_job IS NULL OR job_key IS NOT NULL
UNION ALL
FROM merged

-- One row per job of one period and incident that is to blame for it, directly or through a chain.
WITH incidents AS (FROM incidents_by_period SEMI JOIN blamed_period USING (number)),

links AS (FROM chains_by_period SEMI JOIN blamed_period USING (number)),

-- The root of a chain is to blame even if only its consequence lasted into the wait.
roots AS (
    SELECT
        direct.job_key, root.incident_id, was_struck, still_holds, held_seconds,
        least(direct.certainty, if(root.scope = 'unknown' OR root.started_at IS NULL, possible(), root.certainty)) AS certainty
    FROM direct_blame AS direct JOIN links ON result_id = direct.incident_id JOIN incidents AS root ON root.incident_id = root_id
),

-- So is what a blamed incident led to during the wait, though it befell another runner.
results AS (
    SELECT direct.job_key, result.incident_id, false AS was_struck, 0 AS held_seconds, least(direct.certainty, result.certainty) AS certainty
    FROM direct_blame AS direct JOIN links ON root_id = direct.incident_id JOIN incidents AS result ON result.incident_id = result_id
    WHERE result.struck_runner IS NULL AND result.started_at BETWEEN direct.since AND direct.until
),

merged AS (
    SELECT
        job_key, incident_id, bool_or(was_struck) AS was_struck, bool_or(still_holds) IS TRUE AS still_holds,
        max(held_seconds) AS held_seconds, max(certainty) AS certainty, min(since) AS since, max(until) AS until
    FROM (FROM direct_blame UNION ALL BY NAME FROM roots UNION ALL BY NAME FROM results)
    GROUP BY ALL
)

SELECT merged.job_key, incident_id, cause, stage, result_count, merged.certainty, was_struck, still_holds, held_seconds, since, until
FROM merged JOIN incidents USING (incident_id)

-- The census of the files that were not counted before: one row per file, cluster and tick. Its fingerprints add up to
-- the same sum however the rows are spread over files, so sealing does not change a period's key.
WITH counted AS (
    SELECT 'logs' AS part, file, cluster, time AS since, time AS until, if(job_named_by(logger) IS NULL, time, NULL) AS examined_at, hash(stored) AS fingerprint
    FROM uncounted_logs
    UNION ALL BY NAME
    SELECT 'events' AS part, file, cluster, time AS since, time AS until, time AS examined_at, hash(stored) AS fingerprint FROM uncounted_events
    UNION ALL BY NAME
    SELECT 'objects' AS part, file, cluster, time AS since, time AS until, time AS examined_at, hash(stored) AS fingerprint FROM uncounted_objects
    UNION ALL BY NAME
    SELECT
        'jobs' AS part, file, cluster, created_at AS since, created_at AS until, hash(stored) AS fingerprint,
        greatest(created_at, started_at, completed_at) AS reported_at
    FROM uncounted_jobs
    UNION ALL BY NAME
    SELECT
        'coverage' AS part, file, cluster, coalesce(since, until) AS since, coalesce(until, since) AS until, hash(stored) AS fingerprint,
        if(NOT gap AND kind != 'file', uncounted_coverage.until, NULL) AS examined_at,
        kind NOT IN ('logs', 'file') AS is_by_collector
    FROM uncounted_coverage
)

SELECT
    part, file, cluster, time_bucket(tick(), since) AS first_tick, time_bucket(tick(), until) AS last_tick,
    time_bucket(tick(), reported_at) AS reported_tick, is_by_collector IS TRUE AS is_by_collector,
    count(*) AS row_count, sum(fingerprint)::DECIMAL(38) AS fingerprint,
    min(since) AS first_at, min(examined_at) AS examined_since, max(examined_at) AS examined_until, max(reported_at) AS reported_until
FROM counted
GROUP BY ALL

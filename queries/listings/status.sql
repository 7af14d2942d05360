-- What the store holds: a row for each table, for each kind of source that was covered, and for each gap.
WITH tables AS (
    SELECT 'logs' AS name, count(*) AS count, min(time) AS since, max(time) AS until FROM stored_logs
    UNION ALL SELECT 'events', count(*), min(time), max(time) FROM stored_events
    UNION ALL SELECT 'objects', count(*), min(time), max(time) FROM stored_objects
    UNION ALL SELECT 'jobs', count(*), min(created_at), max(greatest(created_at, started_at, completed_at)) FROM stored_jobs
    UNION ALL SELECT 'coverage', count(*), min(since), max(until) FROM stored_coverage
),

covered AS (
    SELECT cluster, kind AS name, count(DISTINCT (source, pod_uid)) AS count, min(since) AS since, max(until) AS until
    FROM stored_coverage WHERE NOT gap
    GROUP BY cluster, kind
),

-- A collector that is not running can't record its own absence.
pauses AS (
    SELECT cluster, since AS until, max(until) OVER (
        PARTITION BY cluster ORDER BY since ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) AS since
    FROM stored_coverage WHERE kind NOT IN ('logs', 'file')
)

SELECT what, name, cluster, since, until, count, reason FROM (
    SELECT 1 AS part, 'table' AS what, * FROM tables
    UNION ALL BY NAME SELECT 2 AS part, 'covered' AS what, * FROM covered
    UNION ALL BY NAME SELECT 3 AS part, 'gap' AS what, source AS name, cluster, since, until, reason FROM gaps
    UNION ALL BY NAME
    SELECT 3 AS part, 'gap' AS what, 'everything' AS name, *, 'no collector was running' AS reason
    FROM pauses WHERE until - since > INTERVAL 5 SECOND
)
ORDER BY part, if(part = 3, until, NULL) DESC NULLS FIRST, cluster, count DESC, name

-- The rows of expired files that are the only copy of a live object. An object is taken as live unless it was deleted,
-- or a later snapshot of its kind and namespace exists: that either holds a newer copy or shows that it is gone.
-- A row that is dated in the future shows neither. `filename` says which expired file a row is in.
WITH limits AS (SELECT INTERVAL 10 MINUTE AS longest_snapshot),

old AS NOT MATERIALIZED (FROM read_parquet($expired, hive_partitioning = false, filename = true, file_row_number = true)),

everything AS NOT MATERIALIZED (FROM read_parquet($everything, hive_partitioning = false) WHERE time <= $now),

last_of_the_old AS (
    SELECT cluster, kind, namespace, name, uid, time, change, filename, file_row_number
    FROM old ANTI JOIN (SELECT uid FROM old WHERE change = 'DELETED') USING (uid)
    WHERE coalesce(time <= $now, true)
    QUALIFY row_number() OVER (PARTITION BY cluster, kind, namespace, name, uid ORDER BY time DESC NULLS LAST, line DESC) = 1
),

snapshots AS (
    SELECT cluster, kind, namespace, max(time) - (FROM limits) AS listed_at FROM everything WHERE change = 'LISTED' GROUP BY cluster, kind, namespace
),

live AS (
    SELECT filename, file_row_number
    FROM last_of_the_old AS last
    ANTI JOIN everything AS newer
        ON newer.name = last.name AND newer.time > last.time
        AND (newer.cluster, newer.kind, newer.namespace, newer.uid) IS NOT DISTINCT FROM (last.cluster, last.kind, last.namespace, last.uid)
    LEFT JOIN snapshots
        ON (last.cluster, last.kind, last.namespace) IS NOT DISTINCT FROM (snapshots.cluster, snapshots.kind, snapshots.namespace)
    WHERE change IS DISTINCT FROM 'DELETED' AND (time < listed_at) IS NOT TRUE
)

SELECT * EXCLUDE (file_row_number) FROM old SEMI JOIN live USING (filename, file_row_number)

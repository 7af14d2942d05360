-- What the cause files return: one row per piece of evidence. A row without a confidence only supports the others.
CREATE TABLE sightings AS
SELECT
    NULL::VARCHAR AS cause, NULL::VARCHAR AS confidence, NULL::TIMESTAMP AS until, NULL::BIGINT AS job_key,
    fact_id, time, since, signal, origin, component, cluster, scope, scale_set, runner, pod, pod_uid, namespace,
    detail, amount, source, line, text
FROM signals
LIMIT 0

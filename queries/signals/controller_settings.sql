-- One row per sighting of the controller's version or update strategy.
SELECT
    cluster, time, fact_id,
    if(signal = 'controller-version', detail, NULL) AS version,
    if(signal = 'update-strategy', detail, NULL) AS update_strategy,
    NULL AS namespace
FROM signals
WHERE signal IN ('controller-version', 'update-strategy')
UNION ALL
SELECT
    cluster, if(nth = 1, coalesce(created_at, time), time), NULL, version,
    captured(array_to_string(args, ' '), '--update-strategy[= ](\w+)'), namespace
FROM revisions
WHERE component = 'controller' AND nth = 1
UNION ALL
SELECT cluster, min(time), NULL, captured(text, logged_version_pattern()) AS version, NULL, NULL
FROM signals
WHERE origin = 'log' AND component = 'controller'
GROUP BY cluster, version

-- Imported data has no hourly snapshots, so a scale set's last spec may be much older than the window.
INSERT INTO stored_objects
FROM week_objects
WHERE kind = 'AutoscalingRunnerSet' AND time BETWEEN $past AND $since
QUALIFY row_number() OVER (PARTITION BY cluster, namespace, name ORDER BY time DESC) = 1

-- The first sight of each scale set.
SELECT cluster, namespace, name, arg_min(file, (seen_at, file)) AS file, min(seen_at) AS seen_at, min(created_at) AS created_at
FROM spec_census
GROUP BY ALL

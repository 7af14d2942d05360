-- The names that several clusters have, where no object told so beforehand and a period saw only one of them.
SELECT namespace, name
FROM digested_described_scale_sets
WHERE cluster IS NOT NULL AND namespace IS NOT NULL
GROUP BY namespace, name
HAVING count(DISTINCT cluster) > 1 AND bool_or(scale_set = namespace || '/' || name)

-- The stored pods whose names are most like the one asked for.
SELECT concat_ws('/', namespace, pod) AS name
FROM (SELECT DISTINCT namespace, pod FROM stored_logs WHERE pod IS NOT NULL)
-- Letters that one name merely lacks are free, since people paste part of a name.
ORDER BY levenshtein(pod, lower($pod)) - greatest(0, length(pod) - length($pod)), jaro_winkler_similarity(pod, lower($pod)) DESC, name
LIMIT 3

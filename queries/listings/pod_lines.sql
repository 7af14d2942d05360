-- The lines of one page of pod_pages.sql. The page's own bounds let the scan skip the rest of the store.
WITH pieces AS (SELECT unnest($pieces, recursive := true))

SELECT said.pod_uid, said.container, said.restart, said.time, said.capture, said.text
FROM logs AS said
JOIN pieces AS piece
    ON said.pod_uid IS NOT DISTINCT FROM piece.pod_uid::TEXT
    AND said.container IS NOT DISTINCT FROM piece.container::TEXT
    AND said.restart IS NOT DISTINCT FROM piece.restart
WHERE said.pod = $pod
    AND ($has_undated AND said.time IS NULL OR said.time >= $page_since::TIMESTAMP AND said.time < $page_until::TIMESTAMP)
    AND if(said.time IS NULL, piece.has_undated, said.time >= piece.since::TIMESTAMP AND said.time < piece.until::TIMESTAMP)
    AND coalesce(said.namespace = $namespace::TEXT, true)
    AND coalesce(said.time >= $since::TIMESTAMP, true) AND coalesce(said.time <= $until::TIMESTAMP, true)
-- Within one capture the lines' order is certain, even where their times are not.
ORDER BY piece.place, if(piece.is_one_capture, NULL, said.time) NULLS FIRST, said.line

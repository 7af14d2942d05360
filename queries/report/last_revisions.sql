-- The row_id of each of the `objects` as last seen, with the best rank that any of its revisions has.
SELECT row_id, kind, time, line, min(rank) OVER same_object AS rank
FROM objects
WHERE body IS NOT NULL
WINDOW same_object AS (PARTITION BY cluster, kind, namespace, name, uid)
QUALIFY row_number() OVER (same_object ORDER BY time DESC NULLS LAST, line DESC NULLS LAST, row_id DESC) = 1

-- The rows of known_traces that had begun by --until. `is_latest` marks the value that each topic had last.
WITH begun AS (
    SELECT
        trace.cluster, trace.scale_set, topic, value, trace.since,
        if(trace.until > asked.until, asked.until, trace.until) AS last_at, quotation
    FROM known_traces AS trace, asked
    WHERE coalesce(trace.since <= asked.until, true)
)

SELECT
    cluster, scale_set, topic, value, last_at, quotation,
    row_number() OVER (PARTITION BY cluster, scale_set, topic ORDER BY last_at DESC, since DESC, quotation DESC) = 1 AS is_latest
FROM begun

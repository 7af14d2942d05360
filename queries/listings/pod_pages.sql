-- Cuts a pod's lines into pages of about $rows, so that no query sorts more than that. A page is a list of pieces,
-- each a stretch of one container instance: attempt by attempt, then in the order in which the containers first wrote.
WITH seconds AS (
    SELECT
        pod_uid, container, restart, date_trunc('second', time) AS second,
        count(*) AS lines, min(capture) AS first_capture, max(capture) AS last_capture
    FROM stored_logs
    WHERE pod = $pod
        AND coalesce(namespace = $namespace::TEXT, true)
        AND ($container::TEXT IS NULL OR container = $container)
    GROUP BY ALL
),

paged AS (
    SELECT *, (sum(lines) OVER in_order - lines) // $rows AS page, row_number() OVER in_order AS place
    FROM (SELECT *, min(second) OVER (PARTITION BY pod_uid, container, restart) AS began FROM seconds)
    WINDOW in_order AS (
        ORDER BY list_position($attempts::TEXT[], coalesce(pod_uid, '')), began, container, restart, second NULLS FIRST
    )
),

pieces AS (
    SELECT
        page, min(place) AS place, pod_uid, container, restart,
        min(second) AS since, max(second) + INTERVAL 1 SECOND AS until, bool_or(second IS NULL) AS has_undated,
        min(first_capture) = max(last_capture) AS is_one_capture
    FROM paged
    GROUP BY page, pod_uid, container, restart
)

SELECT list(pieces) AS pieces, min(since) AS page_since, max(until) AS page_until, bool_or(has_undated) AS has_undated
FROM pieces
GROUP BY page
HAVING bool_or(has_undated) OR coalesce(page_until > $since::TIMESTAMP, true) AND coalesce(page_since <= $until::TIMESTAMP, true)
ORDER BY page

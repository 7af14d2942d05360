-- The content of the files in objects/: each kind's best `last_revisions`, with a row for each of their events.
WITH limits AS (SELECT 500 AS most_of_a_kind),

shown AS (
    SELECT row_id, greatest(count(*) OVER same_kind - most_of_a_kind, 0) AS not_shown
    FROM last_revisions, limits
    WINDOW same_kind AS (PARTITION BY kind)
    QUALIFY row_number() OVER (same_kind ORDER BY rank, time DESC NULLS FIRST, line, row_id) <= most_of_a_kind
),

-- An event that repeats is stored again each time, with a higher count.
last_events AS (
    FROM events
    QUALIFY row_number() OVER (
        PARTITION BY kind, namespace, name, object_uid, reason, message
        ORDER BY time DESC NULLS LAST, line DESC NULLS LAST, row_id DESC
    ) = 1
)

SELECT
    object.row_id AS object_id, object.kind, object.time, object.change, object.body, not_shown,
    event.row_id IS NOT NULL AS has_event, event.time AS event_time, event.age, event.type, event.reason, event.count, event.message
FROM objects AS object
JOIN shown USING (row_id)
LEFT JOIN last_events AS event
    ON event.kind = object.kind AND event.name = object.name
    -- A node has no namespace, but its events do. The kubelet gives a node's name as its UID.
    AND (event.namespace IS NOT DISTINCT FROM object.namespace OR object.kind = 'Node')
    AND (object.uid IS NULL OR event.object_uid IS NULL OR event.object_uid IN (object.uid, object.name))
ORDER BY
    object.kind, object.time NULLS FIRST, object.line NULLS FIRST, object.row_id,
    event.time NULLS FIRST, event.line NULLS FIRST, event.row_id

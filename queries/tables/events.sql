-- One row per revision of a Kubernetes event.
CREATE VIEW events AS
SELECT * FROM stored_events
QUALIFY row_number() OVER (
    PARTITION BY uid, resource_version, namespace, kind, name, reason, message, count, if(uid IS NULL, time, NULL), age
    ORDER BY time, capture, line
) = 1

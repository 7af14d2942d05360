-- One row per revision of an object, and one each time that a snapshot found it unchanged.
CREATE VIEW objects AS
SELECT * FROM stored_objects
QUALIFY row_number() OVER (
    PARTITION BY
        kind, namespace, name, uid, coalesce(resource_version, md5(body)), change = 'DELETED',
        if(change = 'LISTED', date_trunc('hour', time), NULL)
    ORDER BY time, capture, line
) = 1

-- Each object that holds settings, as it stood at --until or was last seen. One that was deleted by then is_gone.
WITH revisions_so_far AS (
    SELECT known.*, asked.until IS NULL AS is_about_now FROM known_settings AS known, asked WHERE coalesce(time <= asked.until, true)
),

-- A dump has no time, and is taken for the present.
latest AS (
    FROM revisions_so_far
    QUALIFY row_number() OVER (
        PARTITION BY cluster, kind, namespace, name, if(uid IS NULL, concat(source, ':', line, body), NULL)
        ORDER BY (time IS NULL) = is_about_now DESC, time DESC, resource_version DESC, source DESC, line DESC
    ) = 1
)

SELECT
    row_number() OVER (ORDER BY cluster, source, line, kind, namespace, name, body) AS settings_id,
    cluster, kind, name, body::JSON AS body,
    uid IS NOT NULL OR json_exists(body, '$.status') AS is_installed,
    -- helm template writes `default` where it was given no namespace.
    if(is_installed, namespace, nullif(namespace, 'default')) AS namespace,
    change = 'DELETED' OR (body ->> '$.metadata.deletionTimestamp') IS NOT NULL AS is_gone,
    -- A listing shows the settings, but not when they were made.
    if(change = 'LISTED', NULL, time) AS changed_at,
    {
        'time': time, 'source': source, 'line': line,
        'heading': if(kind = 'HelmValues', '', concat_ws(' ', kind, name) || ': '), 'prefix': '',
        'places': from_json(body -> '$.places', '[{"path": "VARCHAR", "lead": "VARCHAR", "source": "VARCHAR", "line": "BIGINT"}]')
    } AS origin
FROM latest

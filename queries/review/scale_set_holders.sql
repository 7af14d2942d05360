-- One row per scale set whose settings are known: from its AutoscalingRunnerSet, its Helm values, or else its listener's log.
WITH of_objects AS (
    SELECT
        settings_id, cluster, namespace, name, is_installed, changed_at,
        struct_update(origin, prefix := 'spec.') AS origin,
        body -> 'spec' AS spec,
        json_map(body -> '$.metadata.annotations') AS annotations,
        body ->> '$.metadata.labels."app.kubernetes.io/version"' AS chart_version,
        quote_setting(origin, 'metadata.labels.app.kubernetes.io/version', chart_version) AS chart_quotation,
        -- A row of kubectl's table, or a part that somebody pasted, does not show what is left at its default.
        json_exists(body, '$.spec.template') AS is_whole
    FROM standing_settings
    WHERE kind = 'AutoscalingRunnerSet' AND NOT is_gone AND json_exists(body, '$.spec')
    QUALIFY is_whole OR NOT bool_or(is_whole) OVER (PARTITION BY cluster, name)
),

of_values AS (
    SELECT
        settings_id, cluster, rendered.namespace, rendered.name, false AS is_installed,
        struct_update(origin, places := rendered.places) AS origin,
        spec::JSON AS spec,
        body ->> '$.spec.chartVersion' AS chart_version,
        quote_setting(origin, 'version', chart_version) AS chart_quotation,
        (body ->> '$.spec.isPartial') IS DISTINCT FROM 'true' OR json_exists(body, '$.spec.values.template') AS is_whole
    FROM rendered_values AS rendered JOIN standing_settings USING (settings_id)
),

-- The store calls a scale set by its cluster too, where several clusters have its name.
named AS (
    SELECT
        holder.*,
        coalesce(
            (
                SELECT min(scale_set) FROM known_scale_sets AS known
                WHERE known.name = holder.name AND known.namespace = holder.namespace AND may_be_same(known.cluster, holder.cluster)
            ),
            if(name IS NULL, NULL, concat_ws('/', namespace, name))
        ) AS scale_set
    FROM (FROM of_objects UNION ALL BY NAME FROM of_values) AS holder
),

of_logs AS (
    SELECT
        -row_number() OVER (ORDER BY scale_set) AS settings_id, known.cluster, namespace, name, scale_set,
        true AS is_installed, false AS is_whole,
        json_object('minRunners', value::BIGINT) AS spec, quotation AS logged_quotation
    FROM standing_traces JOIN known_scale_sets AS known USING (scale_set)
    WHERE topic = 'min-runners' AND is_latest AND NOT is_described AND name NOT IN (SELECT name FROM named WHERE name IS NOT NULL)
)

SELECT
    settings_id, scale_set, cluster, namespace, name, origin, is_installed, is_whole, changed_at, spec, annotations,
    chart_version, chart_quotation,
    coalesce(try_cast(spec ->> 'minRunners' AS BIGINT), if(is_whole, 0, NULL)) AS min_runners,
    coalesce(logged_quotation, quote_setting(origin, 'minRunners', min_runners)) AS min_quotation,
    try_cast(spec ->> 'maxRunners' AS BIGINT) AS max_runners,
    regexp_matches(captured(spec ->> 'githubConfigUrl', '^https?://([\w.-]+)'), '(?i)(?:^|\.)(?:github|ghe)\.com$') IS FALSE AS is_on_own_server,
    spec -> '$.template.spec' AS pod,
    json_map(spec -> '$.template.metadata.annotations') AS pod_annotations,
    item_named(pod -> 'containers', 'runner') AS runner
FROM (FROM named UNION ALL BY NAME FROM of_logs)

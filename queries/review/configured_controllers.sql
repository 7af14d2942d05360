-- One row per controller of ARC: from its pod or its Deployment, from its Helm values, or else from its log.
WITH workloads AS (
    SELECT
        *,
        if(kind = 'Pod', 'spec.', 'spec.template.spec.') || 'containers[manager].' AS container_path,
        if(kind = 'Pod', body -> '$.spec.containers', body -> '$.spec.template.spec.containers') AS containers,
        coalesce(item_named(containers, 'manager'), containers -> '$[0]') AS container,
        container ->> 'image' AS image,
        container ->> '$.args[*]' AS args,
        array_to_string(args, ' ') AS command_line,
        json_map(body -> '$.metadata.labels') AS labels
    FROM standing_settings
    WHERE kind IN ('Pod', 'Deployment')
),

of_workloads AS (
    SELECT
        settings_id, cluster, namespace, origin, is_installed, is_gone, changed_at, image,
        try_cast(body ->> '$.metadata.creationTimestamp' AS TIMESTAMP) AS created_at,
        labels['app.kubernetes.io/version'] AS chart_version,
        quote_setting(origin, 'metadata.labels.app.kubernetes.io/version', chart_version) AS chart_quotation,
        quote_setting(origin, container_path || 'image', image) AS image_quotation,
        -- The flag and its value may be one argument or two.
        list_filter(args, lambda arg: regexp_matches(arg, '^(?:--update-strategy=.*|eventual|immediate)$'))[-1] AS strategy_flag,
        CASE
            WHEN contains(command_line, '--update-strategy') THEN captured(command_line, '.*--update-strategy[= ](\w+)')
            WHEN args != [] THEN 'immediate'
        END AS update_strategy,
        quote_setting(origin, format('{}args[{}]', container_path, list_position(args, strategy_flag) - 1), strategy_flag)
            AS strategy_quotation,
        captured(command_line, '--watch-single-namespace=(\S+)') AS watched_namespace,
        container -> 'env' AS env, container_path || 'env' AS env_path
    FROM workloads
    WHERE contains(image, 'gha-runner-scale-set-controller') OR labels['app.kubernetes.io/part-of'] = 'gha-rs-controller'
        OR list_contains(args, '--auto-scaling-runner-set-only')
),

-- Of one installed controller's pods the newest speaks. Those that are gone speak only where no other is left.
of_present_workloads AS (
    SELECT * EXCLUDE (is_gone, created_at, strategy_flag)
    FROM of_workloads
    QUALIFY is_gone = min(is_gone) OVER (PARTITION BY cluster, watched_namespace) AND row_number() OVER (
        PARTITION BY cluster, namespace, watched_namespace, if(is_installed, NULL, settings_id)
        ORDER BY is_gone, created_at DESC, origin.time DESC, settings_id
    ) = 1
),

values_files AS (
    SELECT
        *,
        regexp_replace(origin.source, '[^/]*$', '') AS folder, (body ->> '$.spec.isRelease') IS NULL AS is_plain,
        if(json_exists(body, '$.spec.values.updateStrategy'), 'updateStrategy', 'flags.updateStrategy') AS strategy_path,
        body ->> ('$.spec.values.' || strategy_path) AS stated_strategy
    FROM standing_settings
    WHERE kind = 'HelmValues' AND (body ->> '$.spec.chart') = 'gha-runner-scale-set-controller'
),

-- A plain file that states no strategy is taken to be laid over the nearest one that does, in its folder or above.
strategies AS (
    SELECT
        file.settings_id,
        first(
            {'value': base.stated_strategy, 'quotation': quote_setting(base.origin, base.strategy_path, base.stated_strategy)}
            ORDER BY base.settings_id = file.settings_id DESC, len(base.folder) DESC, base.stated_strategy != 'eventual', base.settings_id
        ) AS strategy
    FROM values_files AS file JOIN values_files AS base
        ON base.settings_id = file.settings_id
        OR file.is_plain AND base.is_plain AND starts_with(file.folder, base.folder) AND may_be_same(file.cluster, base.cluster)
    WHERE base.stated_strategy IS NOT NULL
    GROUP BY file.settings_id
),

of_values AS (
    SELECT
        settings_id, cluster, namespace, origin, false AS is_installed,
        ':' || nullif(body ->> '$.spec.values.image.tag', '') AS image,
        body ->> '$.spec.chartVersion' AS chart_version,
        quote_setting(origin, 'version', chart_version) AS chart_quotation,
        quote_setting(origin, 'image.tag', image[2:]) AS image_quotation,
        coalesce(strategy.value, if((body ->> '$.spec.isPartial') = 'true', NULL, 'immediate')) AS update_strategy,
        coalesce(strategy.quotation, quote_setting(origin, strategy_path, update_strategy)) AS strategy_quotation,
        nullif(body ->> '$.spec.values.flags.watchSingleNamespace', '') AS watched_namespace,
        body -> '$.spec.values.env' AS env, 'env' AS env_path
    FROM values_files LEFT JOIN strategies USING (settings_id)
),

of_logs AS (
    SELECT
        -row_number() OVER (ORDER BY cluster) AS settings_id, cluster, true AS is_installed,
        ':' || max(value) FILTER (topic = 'controller-version') AS image,
        max(quotation) FILTER (topic = 'controller-version') AS image_quotation,
        max(value) FILTER (topic = 'update-strategy') AS update_strategy,
        max(quotation) FILTER (topic = 'update-strategy') AS strategy_quotation
    FROM standing_traces AS trace
    WHERE is_latest AND topic IN ('controller-version', 'update-strategy')
        AND NOT EXISTS (FROM of_workloads WHERE is_installed AND may_be_same(of_workloads.cluster, trace.cluster))
    GROUP BY cluster
)

SELECT
    settings_id, cluster, namespace, origin, is_installed, changed_at, watched_namespace, env, env_path,
    lower(update_strategy) AS update_strategy, strategy_quotation, chart_version, chart_quotation,
    -- A mirror may tag the image in its own way. A build from source takes scale sets of any version.
    captured(image, ':v?(0\.\d+\.\d+)(?:[-_@+][^/]*)?$') AS image_version,
    if(regexp_matches(image, ':(?:canary|dev|latest)[^/]*$'), NULL, coalesce(image_version, chart_version)) AS version,
    if(image_version IS NULL, chart_quotation, image_quotation) AS version_quotation
FROM (FROM of_present_workloads UNION ALL BY NAME FROM of_values UNION ALL BY NAME FROM of_logs)

-- One row per scale set, with its own settings, those of its controller, and how far its runners have got with them.
WITH candidates AS (
    SELECT
        holder.settings_id, controller.settings_id AS controller_id, controller.namespace AS controller_namespace,
        update_strategy, strategy_quotation, version, version_quotation,
        path_nearness(holder.origin.source, controller.origin.source) AS nearness,
        may_be_same(version, holder.chart_version) AS agrees
    FROM scale_set_holders AS holder
    JOIN configured_controllers AS controller
        ON may_be_same(holder.cluster, controller.cluster) AND may_be_same(holder.namespace, watched_namespace)
),

-- Among several files the nearest speaks, for each setting that it states.
controllers AS (
    SELECT
        settings_id,
        first(controller_namespace ORDER BY nearness DESC, controller_namespace) AS controller_namespace,
        first({'value': update_strategy, 'quotation': strategy_quotation} ORDER BY nearness DESC, update_strategy != 'eventual', controller_id)
            FILTER (update_strategy IS NOT NULL) AS strategy,
        first({'value': version, 'quotation': version_quotation} ORDER BY nearness DESC, agrees DESC, controller_id)
            FILTER (version IS NOT NULL) AS release
    FROM candidates
    GROUP BY settings_id
),

traces AS (
    SELECT
        settings_id,
        list(value) FILTER (topic = 'runner-reached') AS reached,
        max(last_at) FILTER (topic = 'runner-reached' AND value = 'success') AS succeeded_at,
        max({'value': value, 'at': last_at, 'quotation': quotation}) FILTER (topic = 'runner-version' AND is_latest) AS logged
    FROM scale_set_holders JOIN standing_traces USING (scale_set)
    WHERE is_installed AND coalesce(last_at >= changed_at, true)
    GROUP BY settings_id
)

SELECT
    holder.*,
    controllers.settings_id IS NOT NULL AS has_controller, controller_namespace,
    strategy.value AS update_strategy, strategy.quotation AS strategy_quotation,
    release.value AS controller_version, release.quotation AS controller_quotation,
    -- The controller deletes a scale set of another version, so each tells the other's.
    coalesce(controller_version, chart_version) AS arc_version,
    -- A tag names the runner's version, or else the runners' logs do.
    captured(runner ->> 'image', ':(?:[^/@]*[^\d./@])?(2\.[2-9]\d\d\.\d+)[^/]*$') AS tagged_runner_version,
    coalesce(tagged_runner_version, logged.value) AS runner_version,
    if(tagged_runner_version IS NULL, logged.at, NULL) AS runner_version_logged_at,
    if(tagged_runner_version IS NULL, logged.quotation, quote_setting(origin, 'template.spec.containers[runner].image', runner ->> 'image'))
        AS runner_quotation,
    list_contains(reached, 'creation') IS TRUE AS has_had_runner,
    list_contains(reached, 'pod') IS TRUE AS has_had_pod,
    list_contains(reached, 'success') IS TRUE AS has_passed_job,
    succeeded_at
FROM scale_set_holders AS holder
LEFT JOIN controllers USING (settings_id)
LEFT JOIN traces USING (settings_id)

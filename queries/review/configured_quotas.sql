-- One row per scale set, quota and resource: what the quota allows and what one runner takes, in thousandths.
-- Where a quota was not seen itself, its figures come from the last message in which it refused a pod.
WITH pod_traits AS (
    SELECT
        settings_id, pod ->> 'priorityClassName' AS priority_class,
        [
            if(json_exists(pod, '$.activeDeadlineSeconds'), 'Terminating', 'NotTerminating'),
            if(settings_id IN (SELECT settings_id FROM runner_costs WHERE regexp_matches(resource, '\.(?:cpu|memory)$')), 'NotBestEffort', 'BestEffort'),
            if(priority_class IS NULL, NULL, 'PriorityClass')
        ] AS scopes
    FROM scale_set_holders
),

in_scope AS (
    SELECT policy.*, json_map(body -> '$.spec.hard') AS figures
    FROM namespace_policies AS policy JOIN pod_traits USING (settings_id)
    WHERE kind = 'ResourceQuota' AND list_has_all(scopes, body ->> '$.spec.scopes[*]') AND [] = list_filter(
        json_extract(body, '$.spec.scopeSelector.matchExpressions[*]'),
        lambda rule: NOT CASE rule ->> 'operator'
            WHEN 'In' THEN list_contains(rule ->> '$.values[*]', priority_class) IS TRUE
            WHEN 'NotIn' THEN list_contains(rule ->> '$.values[*]', priority_class) IS NOT TRUE
            WHEN 'DoesNotExist' THEN list_contains(scopes, rule ->> 'scopeName') IS NOT TRUE
            ELSE list_contains(scopes, rule ->> 'scopeName') IS TRUE
        END
    )
),

of_objects AS (
    SELECT
        settings_id, concat_ws('/', namespace, policy_id) AS quota_id, name AS quota, key, figures[key] AS hard,
        if(is_sure, confirmed(), likely()) AS certainty, quote_setting(origin, 'spec.hard.' || key, hard) AS quotation
    FROM (SELECT *, unnest(map_keys(figures)) AS key FROM in_scope)
),

refusals AS (
    SELECT
        *,
        regexp_extract(
            quotation.text, 'exceeded quota: ([^,\s]+), requested: (\S+), used: \S+, limited: ([\w./=,-]*\w)', ['quota', 'requested', 'limited']
        ) AS said
    FROM past_incidents
    WHERE cause IN ('pod-rejected', 'job-pod-failed') AND contains(quotation.text, 'exceeded quota')
),

refused_figures AS (
    SELECT *, split_part(unnest(string_split(said.limited, ',')), '=', 1) AS key
    FROM refusals
    WHERE said.quota != '' AND NOT EXISTS (
        FROM standing_settings AS seen WHERE kind = 'ResourceQuota' AND seen.name = said.quota AND may_be_same(seen.namespace, refusals.namespace)
    )
),

of_refusals AS (
    SELECT
        settings_id, concat_ws('/', refusal.cluster, refusal.namespace, said.quota) AS quota_id, said.quota, key,
        figure_of(said.limited, key) AS hard,
        if(refusal.scale_set = holder.scale_set AND cause = 'pod-rejected', figure_of(said.requested, key), NULL) AS refused_amount,
        -- Once the refusals have ended, the quota may have been raised.
        if(state = 'recovered', possible(), likely()) AS certainty, quotation
    FROM refused_figures AS refusal
    JOIN scale_set_holders AS holder ON holder.namespace = refusal.namespace AND may_be_same(holder.cluster, refusal.cluster)
    WHERE is_whole
    QUALIFY row_number() OVER (PARTITION BY settings_id, quota_id, key ORDER BY last_seen DESC, quotation DESC) = 1
)

SELECT
    quota.settings_id, quota_id, quota, quota_resource(key) AS resource, thousandths(hard) AS allowed,
    coalesce(cost.amount, thousandths(refused_amount)) AS per_runner, certainty, quotation
FROM (FROM of_objects UNION ALL BY NAME FROM of_refusals) AS quota
LEFT JOIN runner_costs AS cost ON cost.settings_id = quota.settings_id AND cost.resource = quota_resource(key)

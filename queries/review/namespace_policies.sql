-- One row per scale set and each ResourceQuota or LimitRange that applies to it.
WITH candidates AS (
    SELECT
        holder.settings_id, policy.settings_id AS policy_id, policy.kind, policy.name, policy.origin, policy.body,
        coalesce(policy.namespace, holder.namespace) AS namespace,
        (holder.namespace = policy.namespace) IS TRUE AS is_sure
    FROM scale_set_holders AS holder
    JOIN standing_settings AS policy ON may_be_same(holder.cluster, policy.cluster) AND may_be_same(holder.namespace, policy.namespace)
    WHERE policy.kind IN ('ResourceQuota', 'LimitRange') AND NOT is_gone AND is_whole
    -- Of several files that hold one policy, the nearest speaks.
    QUALIFY row_number() OVER (
        PARTITION BY holder.settings_id, policy.kind, policy.name
        ORDER BY is_sure DESC, path_nearness(holder.origin.source, policy.origin.source) DESC, policy_id
    ) = 1
)

SELECT settings_id, policy_id, kind, name, namespace, origin, body, is_sure
FROM candidates
-- A scale set that names no namespace cannot be in several.
QUALIFY min(namespace) OVER (PARTITION BY settings_id) IS NOT DISTINCT FROM max(namespace) OVER (PARTITION BY settings_id)

-- What one runner takes of each thing that a quota can count, in thousandths.
WITH amounts AS (
    SELECT settings_id, role, position, 'requests.' || resource AS resource, requested AS amount FROM configured_resources
    UNION ALL
    SELECT settings_id, role, position, 'limits.' || resource, limited FROM configured_resources
),

-- An init container runs alone, but for the sidecars that started before it.
with_earlier_sidecars AS (
    SELECT *, sum(if(role = 'sidecar', amount, 0)) OVER (PARTITION BY settings_id, resource ORDER BY position) AS sidecars
    FROM amounts WHERE amount IS NOT NULL
),

of_containers AS (
    SELECT settings_id, resource, greatest(sum(amount) FILTER (role != 'init'), max(amount + sidecars) FILTER (role = 'init')) AS amount
    FROM with_earlier_sidecars
    GROUP BY ALL
),

-- What the pod states for itself replaces the sum of its containers.
of_pods AS (
    SELECT settings_id, resource, thousandths(pod ->> ('$.resources.' || resource)) AS amount
    FROM scale_set_holders, (VALUES ('requests.cpu'), ('requests.memory'), ('limits.cpu'), ('limits.memory')) AS own (resource)
    WHERE amount IS NOT NULL
),

claims AS (
    SELECT settings_id, unnest(pod -> '$.volumes[*].ephemeral.volumeClaimTemplate.spec') AS claim FROM scale_set_holders
),

of_claims AS (
    SELECT
        settings_id,
        (claim ->> 'storageClassName') || '.storageclass.storage.k8s.io/' AS of_class,
        unnest(['persistentvolumeclaims', 'requests.storage', of_class || 'persistentvolumeclaims', of_class || 'requests.storage']) AS resource,
        thousandths(if(resource LIKE '%claims', '1', claim ->> '$.resources.requests.storage')) AS amount
    FROM claims
),

-- Where jobs must run in a container, the hook makes a second pod for each.
of_counts AS (
    SELECT
        settings_id,
        (item_named(runner -> 'env', 'ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER') ->> 'value') = 'true'
            AND item_named(runner -> 'env', 'ACTIONS_RUNNER_CONTAINER_HOOKS') IS NOT NULL AS has_job_pod,
        unnest(['pods', 'secrets', 'ephemeralrunners.actions.github.com']) AS resource,
        thousandths(if(resource = 'pods' AND has_job_pod, '2', '1')) AS amount
    FROM scale_set_holders
)

SELECT settings_id, resource, sum(amount) AS amount
FROM (
    FROM of_containers ANTI JOIN of_pods USING (settings_id, resource)
    UNION ALL BY NAME FROM of_pods UNION ALL BY NAME FROM of_claims UNION ALL BY NAME FROM of_counts
)
WHERE resource IS NOT NULL AND amount > 0
GROUP BY ALL

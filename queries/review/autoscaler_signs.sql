-- One row per scale set and node autoscaler that bears on it, with the surest sign of that.
WITH in_templates AS (
    SELECT
        settings_id, captured((pod -> key)::VARCHAR, '(karpenter\.(?:sh|k8s\.aws|azure\.com)/[\w.-]+)') AS mark, likely() AS certainty,
        quote_setting(origin, 'template.spec.' || key, mark) AS quotation
    FROM configured_scale_sets, (VALUES ('nodeSelector'), ('affinity')) AS keys (key)
    WHERE mark IS NOT NULL AND NOT contains((pod -> key)::VARCHAR, 'DoesNotExist')
),

-- A node that no runner was seen on says little, unless nothing says where the runners go.
on_nodes AS (
    SELECT settings_id, value AS mark, if(trace.scale_set IS NULL, possible(), likely()) AS certainty, quotation
    FROM configured_scale_sets AS one
    JOIN standing_traces AS trace
        ON may_be_same(one.cluster, trace.cluster)
        AND if(trace.scale_set IS NULL, NOT has_had_pod, trace.scale_set = namespace || '/' || name)
    WHERE topic = 'node-mark'
),

-- An autoscaler's own Deployment does not say which nodes it manages.
of_deployments AS (
    SELECT
        one.settings_id,
        captured((body -> '$.spec.template.spec.containers[*].image')::VARCHAR, '[/"](karpenter|cluster-autoscaler)[/:@"]') AS mark,
        possible() AS certainty, quote_setting(struct_update(deployment.origin, heading := 'Deployment: '), 'image', mark) AS quotation
    FROM configured_scale_sets AS one JOIN standing_settings AS deployment ON may_be_same(one.cluster, deployment.cluster)
    WHERE kind = 'Deployment' AND NOT is_gone AND mark IS NOT NULL
)

SELECT settings_id, if(mark LIKE 'karpenter%', 'Karpenter', 'Cluster Autoscaler') AS autoscaler, certainty, quotation
FROM (FROM in_templates UNION ALL FROM on_nodes UNION ALL FROM of_deployments)
QUALIFY row_number() OVER (PARTITION BY settings_id, autoscaler ORDER BY certainty DESC, quotation DESC) = 1

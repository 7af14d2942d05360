-- Every scale set that the data names with its namespace. `scale_set` is NAMESPACE/NAME, and
-- CLUSTER:NAMESPACE/NAME only where several clusters share that name.
WITH labelled AS (
    SELECT DISTINCT cluster, split_part(labelled, '/', 1) AS namespace, split_part(labelled, '/', 2) AS name
    FROM (
        SELECT cluster, coalesce(labelled_scale_set, if(kind = 'AutoscalingRunnerSet', namespace || '/' || name, NULL)) AS labelled
        FROM revisions
    )
    WHERE labelled IS NOT NULL
),

mentioned AS (
    SELECT DISTINCT cluster, subject.namespace, subject.kind, runner_set_of(subject.name) AS base, subject.name
    FROM (SELECT cluster, subject FROM line_facts UNION SELECT cluster, subject FROM revisions WHERE labelled_scale_set IS NULL)
    WHERE subject.kind != 'autoscalinglistener' AND subject.namespace IS NOT NULL AND subject.name IS NOT NULL
),

declared AS (
    SELECT * FROM labelled
    UNION SELECT cluster, namespace, name FROM mentioned WHERE kind = 'autoscalingrunnerset'
),

named AS (
    SELECT * FROM declared
    UNION
    SELECT cluster, namespace, without_suffix(base)
    FROM mentioned
    -- Newer runner sets take the scale set's own name, whose last part may look like a suffix.
    WHERE kind != 'autoscalingrunnerset' AND (namespace, base) NOT IN (SELECT (namespace, name) FROM declared)
)

SELECT
    cluster, namespace, name,
    concat(if(is_shared, cluster || ':', ''), namespace, '/', name) AS scale_set
FROM (
    SELECT *, count(cluster) OVER (PARTITION BY namespace, name) > 1 OR (namespace, name) IN (SELECT (namespace, name) FROM shared_names) AS is_shared
    FROM named
)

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

subjects AS (
    SELECT cluster, subject, bool_or(is_in_place) AS is_in_place
    FROM (
        SELECT cluster, subject, component = 'controller' AND is_at_least(captured(text, logged_version_pattern()), '0.15') AS is_in_place
        FROM line_facts
        UNION ALL
        SELECT cluster, subject, is_in_place FROM revisions WHERE labelled_scale_set IS NULL
    )
    WHERE subject.namespace IS NOT NULL AND subject.name IS NOT NULL
    GROUP BY ALL
),

mentioned AS (
    SELECT
        cluster, subject.namespace, subject.kind, subject.name, is_in_place,
        if(subject.kind = 'ephemeralrunner', runner_set_of(subject.name), subject.name) AS base
    FROM subjects
    WHERE subject.kind != 'autoscalinglistener'
),

-- From 0.15 a runner set has its scale set's own name, whose last part may look like a suffix. Labels know better, since
-- that controller may still speak of what 0.14 left behind.
declared AS (
    SELECT * FROM labelled
    UNION SELECT cluster, namespace, name FROM mentioned WHERE kind = 'autoscalingrunnerset'
    UNION
    SELECT cluster, namespace, base FROM mentioned
    WHERE is_in_place AND NOT EXISTS (FROM object_owners WHERE owned_name = mentioned.name AND labelled_scale_set IS NOT NULL)
),

named AS (
    SELECT * FROM declared
    UNION
    SELECT cluster, namespace, without_suffix(base)
    FROM mentioned
    WHERE kind != 'autoscalingrunnerset' AND (namespace, base) NOT IN (SELECT (namespace, name) FROM declared)
)

SELECT
    cluster, namespace, name,
    concat(if(is_shared, cluster || ':', ''), namespace, '/', name) AS scale_set
FROM (
    SELECT *, count(cluster) OVER (PARTITION BY namespace, name) > 1 OR (namespace, name) IN (SELECT (namespace, name) FROM shared_names) AS is_shared
    FROM named
)

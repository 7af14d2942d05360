-- The rows of `objects`, each with its scale set.
WITH named AS (
    SELECT objects.* EXCLUDE (scale_set), known.subject, known.component
    FROM objects
    LEFT JOIN (SELECT kind, namespace, name, max(subject) AS subject, max(component) AS component FROM revisions GROUP BY ALL) AS known
        ON known.kind = objects.kind AND known.name = objects.name AND known.namespace IS NOT DISTINCT FROM objects.namespace
),

placed AS (FROM with_scale_set(named))

FROM with_subject_mark(placed) WHERE is_shown(time)

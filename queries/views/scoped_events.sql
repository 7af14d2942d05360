-- The rows of `events`, each with its scale set.
WITH named AS (
    SELECT events.*, subject
    FROM events LEFT JOIN (SELECT DISTINCT namespace, pod AS name, subject FROM event_facts WHERE subject IS NOT NULL) USING (namespace, name)
),

placed AS (FROM with_scale_set(named))

FROM with_subject_mark(placed) WHERE is_shown(time)

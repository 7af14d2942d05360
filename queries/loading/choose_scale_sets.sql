-- The names of the scale sets worth reading in full: those that may be the subject's, and those that show a fault.
WITH described AS (
    SELECT name, lower(replace(max(body), '_', '-')) AS spec
    FROM near_objects WHERE kind = 'AutoscalingRunnerSet' AND time BETWEEN $since AND $until GROUP BY name
),

clues AS (
    SELECT lower(replace(unnest(list_append(labels, runner)), '_', '-')) AS clue FROM subject_jobs
    UNION SELECT name FROM near_objects WHERE run_id = $run_id AND time BETWEEN $since AND $until
    UNION SELECT lower(replace(unnest([regexp_extract(scale_set, '[^/]*$'), runner]), '_', '-')) FROM asked
),

faults AS (
    SELECT concat(pod, ' ', text) AS fault FROM stored_logs WHERE time >= $since
    UNION SELECT name FROM stored_events WHERE time >= $since
)

SELECT name, is_subject
FROM (SELECT name, EXISTS (FROM clues WHERE starts_with(clue || '-', name || '-') OR contains(spec, '"' || clue || '"')) AS is_subject FROM described)
WHERE is_subject OR EXISTS (FROM faults WHERE contains(fault, left(name || '-', 36)) OR contains(fault, '"' || name || '"'))

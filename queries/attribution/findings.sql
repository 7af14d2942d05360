-- One row per incident to report, in order: the subject's before those from elsewhere, and roots before consequences.
WITH blamed AS (
    SELECT
        incident_id,
        max(certainty) FILTER (is_asked) AS certainty_for_subject,
        max(weight) FILTER (is_asked) AS weight,
        list(DISTINCT run_id ORDER BY run_id) FILTER (run_id IS NOT NULL) AS run_ids,
        list(DISTINCT job_id ORDER BY job_id) FILTER (job_id IS NOT NULL) AS job_ids
    FROM blame JOIN job_timeline USING (job_key)
    GROUP BY ALL
),

judged AS (
    SELECT
        incident.* REPLACE (coalesce(if(names_run, certainty_for_subject, NULL), incident.certainty) AS certainty),
        weight, coalesce(run_ids, []) AS run_ids, coalesce(job_ids, []) AS job_ids,
        CASE
            WHEN names_run THEN certainty_for_subject IS NOT NULL
            ELSE NOT is_blip
                AND (asked.scale_set IS NULL AND asked.runner IS NULL OR incident.scale_set IN (FROM asked_scale_sets)
                    OR incident.scale_set IS NULL AND incident.job_key IS NULL
                    AND (scope = 'controller' OR NOT EXISTS (FROM scale_sets) OR EXISTS (FROM asked_scale_sets)))
                AND (asked.runner IS NULL OR coalesce(list_contains(runner_names, asked.runner), true))
                AND coalesce(holds_until >= asked.since, true) AND coalesce(started_at <= asked.until, true)
        END IS TRUE AS is_subject
    FROM standing_incidents AS incident LEFT JOIN blamed USING (incident_id), asked
),

week AS (
    SELECT
        coalesce(if(any_value(names_run), min(queued_at), NULL), any_value(asked.since), any_value(as_of)) - INTERVAL 7 DAY AS week_start
    FROM asked, extent LEFT JOIN job_timeline ON is_asked
),

chained AS (
    SELECT
        one.incident_id,
        count(other.incident_id) FILTER (list_contains(other.consequences, one.incident_id)) AS depth,
        list(DISTINCT other.cause ORDER BY other.cause) FILTER (list_contains(one.consequences, other.incident_id)) AS led_to
    FROM judged AS one
    JOIN judged AS other ON one.is_subject = other.is_subject
        AND (list_contains(one.consequences, other.incident_id) OR list_contains(other.consequences, one.incident_id))
    GROUP BY ALL
)

SELECT
    judged.*, coalesce(led_to, []) AS led_to, ['possible', 'likely', 'confirmed'][certainty] AS confidence,
    row_number() OVER (
        ORDER BY NOT is_subject, is_blip, NOT (is_subject OR list_contains(scale_set_list, judged.scale_set) IS TRUE),
            certainty = 1, coalesce(depth, 0),
            if(is_subject AND (SELECT names_run FROM asked), -weight, (state != 'ongoing')::INT), -certainty, -len(run_ids), started_at, incident_id
    ) AS position
FROM judged LEFT JOIN chained USING (incident_id), week, subject_scope
WHERE is_subject OR coalesce(holds_until >= week_start, true)

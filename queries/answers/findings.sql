-- One row per incident to report, in order: the subject's before those from elsewhere, and roots before consequences.
WITH limits AS (SELECT INTERVAL 7 DAY AS recent, 1000 AS most_findings, 50 AS most_elsewhere),

blamed AS (
    SELECT incident_id, max(certainty) AS certainty_for_run, bool_or(was_struck) AS was_struck,
        bool_or(still_holds) AS still_holds, max(held_seconds) AS held_seconds
    FROM (SELECT unnest(blame, recursive := true) FROM run_jobs)
    GROUP BY ALL
),

question AS (
    SELECT
        names_run, runner AS asked_runner, asked.since, asked.until, scale_set_list, is_everything,
        scale_set_list != [] OR known_scale_sets = [] AS may_be_unplaced,
        coalesce((SELECT min(queued_at) FROM run_jobs), asked.since, as_of) - recent AS recent_since
    FROM asked POSITIONAL JOIN subject_scope POSITIONAL JOIN extent POSITIONAL JOIN installation POSITIONAL JOIN limits
),

judged AS (
    SELECT
        incident_id, cause, scale_set, state, started_at, holds_until, is_blip, run_count, was_struck, still_holds, held_seconds, names_run, recent_since,
        coalesce(certainty_for_run, certainty) AS certainty,
        list_contains(scale_set_list, scale_set) IS TRUE AS is_on_asked_set,
        -- An incident of no scale set may be any's, unless the one that was named is not in the data.
        is_everything OR is_on_asked_set OR scale_set IS NULL AND job_key IS NULL AND (scope = 'controller' OR may_be_unplaced) AS fits_place,
        asked_runner IS NULL OR NOT names_runners OR names_asked_runner AS fits_runner,
        coalesce(holds_until >= since, true) AND coalesce(started_at <= until, true) AS fits_time,
        if(names_run, certainty_for_run IS NOT NULL, NOT is_blip AND fits_place AND fits_runner AND fits_time) IS TRUE AS is_subject
    FROM incident_details
    LEFT JOIN blamed USING (incident_id)
    LEFT JOIN (SELECT incident_id, true AS names_asked_runner FROM incidents_of_asked_runner) USING (incident_id)
    CROSS JOIN question
),

in_turns AS (
    SELECT *, row_number() OVER (PARTITION BY is_subject, cause, scale_set, is_blip ORDER BY holds_until DESC, incident_id) AS turn
    FROM judged WHERE is_subject OR coalesce(holds_until >= recent_since, true)
),

-- A fleet's week has thousands. Each scale set's latest of a cause is listed before any earlier one.
listed AS (
    SELECT in_turns.*, count(*) OVER (PARTITION BY is_subject) AS known_count
    FROM in_turns, limits
    QUALIFY row_number() OVER (
        PARTITION BY is_subject
        ORDER BY is_blip, turn, certainty = possible(), state != 'ongoing', NOT is_on_asked_set, holds_until DESC, incident_id
    ) <= if(is_subject, most_findings, most_elsewhere)
),

links AS (
    SELECT root_id, result_id, result_cause
    FROM chains JOIN listed AS root ON root.incident_id = root_id JOIN listed AS result ON result.incident_id = result_id
    WHERE root.is_subject = result.is_subject
),

depths AS (SELECT result_id AS incident_id, count(*) AS depth FROM links GROUP BY ALL),

results AS (SELECT root_id AS incident_id, list_sort(list_distinct(list(result_cause))) AS led_to FROM links GROUP BY ALL)

SELECT
    incident_id, is_subject, known_count, confidence_of(certainty) AS confidence, coalesce(led_to, []) AS led_to,
    row_number() OVER (
        ORDER BY NOT is_subject, is_blip, NOT (is_subject OR is_on_asked_set), certainty = possible(), coalesce(depth, 0),
            -- For a run: what killed a job, what holds one now, then what held one longest. Otherwise what still holds.
            was_struck DESC, still_holds DESC, if(was_struck, 0, held_seconds) DESC, NOT (names_run AND is_subject) AND state != 'ongoing',
            certainty DESC, run_count DESC, started_at, cause, incident_id
    ) AS position
FROM listed LEFT JOIN depths USING (incident_id) LEFT JOIN results USING (incident_id)

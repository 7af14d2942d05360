-- Ties the lines that only support a cause to its incidents. A run of repeats goes as a whole to each that it reaches.
WITH spans AS (
    SELECT
        sighting_id, cause, scale_set, job_key, struck_runner, runner_names IS NULL AS names_no_runner, since, time AS until,
        (cause, scale_set, job_key, struck_runner, quotation_id, time IS NULL) AS strand
    FROM numbered_sightings WHERE certainty IS NULL
),

runs AS (
    SELECT
        cause, scale_set, job_key, struck_runner, names_no_runner, min(since) AS since, max(until) AS until,
        list(sighting_id) AS sighting_ids
    FROM with_stretch(spans, longest_pause_in_support())
    GROUP BY cause, scale_set, job_key, struck_runner, names_no_runner, strand, stretch
),

-- A struck runner's incident takes that runner's lines, and those about no runner at all.
keyed AS (
    SELECT *, unnest(list_distinct(['', if(names_no_runner, '*', struck_runner)])) AS runner_key FROM runs
),

takers AS (
    SELECT *, unnest(if(struck_runner IS NULL, [''], [struck_runner, '*'])) AS runner_key FROM standing_incidents
)

SELECT incident_id, unnest(sighting_ids) AS sighting_id
FROM keyed AS run JOIN takers AS incident
    ON incident.cause = run.cause AND incident.runner_key = run.runner_key
    AND incident.scale_set IS NOT DISTINCT FROM run.scale_set AND incident.job_key IS NOT DISTINCT FROM run.job_key
WHERE coalesce(until >= started_at - longest_aftermath(), true) AND coalesce(since <= coalesce(ended_at, holds_until), true)

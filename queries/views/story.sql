-- The subject's log lines, events, object changes and job steps in one sequence.
CREATE VIEW story AS
WITH steps AS (
    SELECT *, unnest([
        {'what': 'queued', 'at': queued_at, 'rest': 'for ' || array_to_string(labels, ', ')},
        {'what': 'started', 'at': started_at, 'rest': 'on ' || runner},
        {'what': 'completed', 'at': completed_at, 'rest': 'with ' || conclusion}
    ]) AS step
    FROM asked_jobs WHERE known_from = 'github'
),

job_lines AS (
    SELECT
        step.at AS time, 'job' AS lane, scale_set, 'job-' || step.what AS signal, coalesce(source, 'GitHub') AS source, line,
        concat_ws(' ', 'Job', name, step.what, step.rest) AS text, text AS brief, true AS is_telling
    FROM steps WHERE step.at IS NOT NULL
)

FROM gathered_story
UNION ALL BY NAME
SELECT job_lines.*, cited.source IS NOT NULL AS is_cited
FROM job_lines
LEFT JOIN cited_lines AS cited ON cited.source = job_lines.source AND cited.line IS NOT DISTINCT FROM job_lines.line AND cited.time = job_lines.time
CROSS JOIN story_span
WHERE is_cited OR coalesce(job_lines.time BETWEEN first AND last, true)

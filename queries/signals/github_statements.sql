-- What GitHub said about single jobs: their logs, their annotations, and its latest answer on what holds them.
-- These name no runner or scale set, so they add none to the timeline. `about_job` alone places them.
WITH told AS (
    SELECT DISTINCT
        capture, source, line, time, logged_at, format, level, run_id, text,
        job_named_by(logger) AS about_job, ends_with(source, '/log') AS is_of_log
    FROM stored_logs
    WHERE run_id IS NOT NULL AND about_job IS NOT NULL
),

latest AS (
    FROM told QUALIFY format = 'job-log' OR logged_at IS NOT DISTINCT FROM max(logged_at) OVER (PARTITION BY source, about_job)
),

logged AS (
    SELECT about_job, coalesce(captured(text, step_failure_pattern() || '(.*)'), text) AS message FROM told WHERE is_of_log
),

-- An annotation repeats an error of the log, without the step that gives it its meaning.
unrepeated AS (
    FROM latest WHERE is_of_log
    UNION ALL
    FROM (FROM latest WHERE NOT is_of_log) AS one ANTI JOIN logged ON logged.about_job = one.about_job AND message = text
)

SELECT
    capture, source, line, time, level, run_id, text, about_job, nullif(trim(text), '') AS complaint,
    'log' AS origin, 'runner' AS component, false AS is_plain,
    if(format = 'job-log', 'job', 'github') AS voice,
    if(is_of_log, 'job', 'GitHub') AS said_by
FROM unrepeated
WHERE complaint IS NOT NULL

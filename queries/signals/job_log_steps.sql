-- One row per step in a job's log, from the line that opens it to the line that opens the next.
WITH marks AS (
    SELECT DISTINCT
        capture, line, text,
        -- A log from GitHub is no fragment, so its first line opens the job's set-up.
        line = 1 AND job_named_by(logger) IS NOT NULL OR regexp_matches(text, step_opening_pattern()) AS opens_step,
        regexp_matches(text, administrators_step_pattern()) AS is_administrators_step,
        regexp_matches(text, container_hook_step_pattern()) AS is_container_hook,
        regexp_matches(text, script_opening_pattern()) AS has_script,
        has_script AND NOT is_administrators_step AND NOT is_container_hook AS opens_workflow_step
    FROM stored_logs
    WHERE format = 'job-log' AND (opens_step OR regexp_matches(text, step_failure_pattern()))
),

steps AS (
    SELECT
        capture, line AS step_line, lead(line) OVER log AS next_mark_line, is_administrators_step, has_script,
        -- A step that the log ends in may have failed unseen.
        coalesce(lead(opens_step) OVER log, false) AS step_passed,
        -- The container hook runs the step that has just opened. At any other time it prepares the job, or cleans up.
        opens_workflow_step OR is_container_hook AND lag(opens_workflow_step) OVER log AS is_workflow_step,
        is_workflow_step AND NOT lead(opens_step) OVER log AS is_failed_workflow_step
    FROM marks
    WINDOW log AS (PARTITION BY capture ORDER BY line)
    QUALIFY opens_step
),

-- The runner prints a step's script and then its settings, in one group. A workflow's own groups have no settings.
group_marks AS (
    SELECT DISTINCT capture, line, regexp_matches(text, group_end_pattern()) AS ends_group
    FROM stored_logs
    WHERE format = 'job-log' AND (ends_group OR regexp_matches(text, step_setting_pattern()))
),

group_ends AS (
    SELECT capture, line, NOT lag(ends_group) OVER (PARTITION BY capture ORDER BY line) AS has_settings FROM group_marks QUALIFY ends_group
)

SELECT
    steps.capture, step_line, step_passed, is_administrators_step,
    if(has_script AND has_settings AND coalesce(ending.line < next_mark_line, true), ending.line, NULL) AS script_end_line,
    -- With continue-on-error, a job outlives a step that failed.
    is_workflow_step AND bool_or(is_failed_workflow_step) OVER later_steps AS may_be_tolerated
FROM steps ASOF LEFT JOIN group_ends AS ending ON ending.capture = steps.capture AND step_line < ending.line
WINDOW later_steps AS (PARTITION BY steps.capture ORDER BY step_line ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)

-- A part's jobs that belong in a report. None is ever left out.
WITH citations AS (SELECT unnest($cited_sources::VARCHAR[]) AS source, unnest($cited_lines::BIGINT[]) AS line),

marked AS (
    SELECT
        *,
        EXISTS (FROM citations WHERE citations.source = one.source AND citations.line IS NOT DISTINCT FROM one.line) AS is_cited
    FROM scoped_jobs AS one
)

SELECT
    cluster, capture, source, line, time, host, repository, run_id, attempt, job_id, name, workflow, branch, status,
    conclusion, created_at, started_at, completed_at, labels, runner, runner_group, failed_step, url
FROM marked
WHERE in_subject OR is_cited

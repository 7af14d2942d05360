-- One row per GitHub job: the answer that saw it furthest along.
CREATE VIEW jobs AS
-- Which delivery brought a row, and when, says nothing about the job. It serves only to date a gate.
WITH answers AS (
    SELECT * REPLACE (if(is_delivery(capture), NULL, time) AS time, if(is_delivery(capture), split_part(capture, '/', 1), capture) AS capture)
    FROM stored_jobs
)

SELECT answers.*
FROM answers LEFT JOIN (SELECT run_id, job_id, is_closed FROM job_gates WHERE is_followed) USING (run_id, job_id)
QUALIFY row_number() OVER (
    PARTITION BY run_id, job_id, if(job_id IS NULL, attempt, NULL)
    ORDER BY status = 'completed' DESC, runner IS NOT NULL DESC, runner IS NULL AND status = 'in_progress' AND is_delivery(capture) DESC,
        is_at_gate(status) = is_closed DESC, time DESC NULLS LAST, status = 'queued' DESC,
        labels IS NOT NULL DESC, if(is_delivery(capture), started_at, NULL) DESC NULLS LAST, capture
) = 1
    -- A run that GitHub holds back has no jobs yet; a row without a job id stands in until it does.
    AND (job_id IS NOT NULL OR count(job_id) OVER (PARTITION BY run_id, attempt) = 0)

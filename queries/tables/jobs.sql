-- One row per GitHub job: the answer that saw it furthest along.
CREATE VIEW jobs AS
SELECT * FROM stored_jobs
QUALIFY row_number() OVER (
    PARTITION BY run_id, job_id, if(job_id IS NULL, attempt, NULL)
    ORDER BY status = 'completed' DESC, runner IS NOT NULL DESC, time DESC NULLS LAST, status = 'queued' DESC,
        labels IS NOT NULL DESC, capture
) = 1
    -- A run that GitHub holds back has no jobs yet; a row without a job id stands in until it does.
    AND (job_id IS NOT NULL OR count(job_id) OVER (PARTITION BY run_id, attempt) = 0)

-- One row per GitHub job: the answer that saw it furthest along.
CREATE VIEW jobs AS
SELECT * FROM stored_jobs
QUALIFY row_number() OVER (
    PARTITION BY run_id, job_id
    ORDER BY status = 'completed' DESC, runner IS NOT NULL DESC, time DESC NULLS LAST, status = 'queued' DESC,
        labels IS NOT NULL DESC, capture
) = 1

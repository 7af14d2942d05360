-- Jobs that started outside the rows that are examined. Only a large store has any.
CREATE OR REPLACE TABLE distant_starts (scale_set VARCHAR, time TIMESTAMP);

-- The question, in one row.
CREATE OR REPLACE TABLE asked AS
SELECT
    $run_id::BIGINT AS run_id, $job_id::BIGINT AS job_id, $attempt::INTEGER AS attempt, $names_run::BOOLEAN AS names_run,
    $repository::VARCHAR AS repository, $scale_set::VARCHAR AS scale_set, $runner::VARCHAR AS runner,
    $since::TIMESTAMP AS since, $until::TIMESTAMP AS until, NULL::TIMESTAMP AS store_end

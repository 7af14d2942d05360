-- The id of the job that a line of GitHub's is about. It is null for every other line.
CREATE MACRO job_named_by(logger) AS if(starts_with(logger, 'job/'), try_cast(logger[5:] AS BIGINT), NULL)

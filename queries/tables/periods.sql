-- The periods that the store's time is cut into, each with the earliest moment that matters to its jobs.
WITH moments AS (
    SELECT number, list_transform(
        [since, until, jobs_since], lambda seconds: if(isinf(seconds), seconds::VARCHAR::TIMESTAMP, make_timestamp((seconds * 1e6)::BIGINT))
    ) AS bounds
    FROM period_bounds
)

SELECT number, bounds[1] AS since, bounds[2] AS until, bounds[3] AS jobs_since FROM moments

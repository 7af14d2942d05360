-- The jobs of the chosen scale set and repository that were queued, waiting or starting in the window.
SELECT * FROM job_waits
WHERE ($scale_set::TEXT IS NULL OR $scale_set IN (scale_set, split_part(scale_set, '/', 2)))
    AND ($repository::TEXT IS NULL OR lower(repository) = lower($repository))
    AND coalesce(coalesce(waited_until, started_at, queued_at) >= $since::TIMESTAMP, true)
    AND coalesce(coalesce(queued_at, started_at) <= $until::TIMESTAMP, true)

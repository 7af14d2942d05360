-- For each period, the runners that those incidents named while its jobs and their runners were there.
SELECT number, incident_id, runner
FROM incident_runners AS named JOIN periods
    ON coalesce(named.since, '-infinity') < periods.until AND coalesce(named.until, 'infinity') >= jobs_since
ORDER BY number

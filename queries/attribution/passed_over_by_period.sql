-- For each period, the spans in which GitHub passed over a job that it may settle.
SELECT number, job_key, passed.since, passed.until
FROM digested_passed_over_jobs AS passed JOIN periods ON passed.until < periods.until AND passed.until >= jobs_since
ORDER BY number

-- For each period, the spans without a listener that its jobs can have waited in.
SELECT number, scale_set, absence.since, least(absence.until, periods.until) AS until
FROM digested_settled_absences AS absence JOIN periods ON absence.since < periods.until AND absence.until >= jobs_since
ORDER BY number

-- The confirmed and likely causes of each job's trouble, root first.
SELECT blame.job_key, list(cause ORDER BY -len(consequences), -weight, cause) AS causes
FROM blame JOIN standing_incidents USING (incident_id)
WHERE blame.certainty >= 2
GROUP BY ALL

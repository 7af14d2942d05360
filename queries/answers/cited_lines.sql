-- The lines that the subject's findings quote.
SELECT DISTINCT source, line, time
FROM (SELECT unnest(quotations, recursive := true) FROM findings JOIN incident_details USING (incident_id) WHERE is_subject)

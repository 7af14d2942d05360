-- The spans whose stored rows tell the subject's story and prove its findings, in seconds since 1970.
WITH limits AS (SELECT INTERVAL 1 MINUTE AS margin),

moments AS (
    SELECT unnest(list_concat([started_at, last_seen, ended_at], list_transform(quotations, lambda quotation: quotation.time))) AS time
    FROM findings JOIN incident_details USING (incident_id)
    WHERE is_subject OR $with_elsewhere
)

SELECT epoch(first) AS since, epoch(last) AS until FROM story_span
UNION ALL
SELECT epoch(time - margin), epoch(time + margin) FROM moments, limits WHERE time IS NOT NULL

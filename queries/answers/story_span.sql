-- The time that the subject's story covers, in one row. It begins with the first cause, or an hour before the subject.
WITH limits AS (SELECT INTERVAL 1 MINUTE AS margin, INTERVAL 1 HOUR AS longest_prelude),

causes AS (SELECT min(started_at) AS started_at FROM findings JOIN incident_details USING (incident_id) WHERE is_subject)

SELECT greatest(least(since, started_at), since - longest_prelude) - margin AS first, until + margin AS last
FROM subject_scope, causes, limits

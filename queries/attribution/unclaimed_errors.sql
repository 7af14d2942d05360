-- The subject's errors that no cause accounts for, repeats folded.
SELECT
    unnest(arg_min({'time': time, 'source': source, 'line': line, 'pod_uid': pod_uid, 'text': text}, fact_id)),
    coalesce(nullif(count(*) FILTER (NOT is_echoed(text)), 0), count(*)) AS count,
    max(time) AS last_time
FROM signals, subject_scope AS subject
WHERE (level IN ('ERROR', 'FATAL') AND signal NOT IN ('job-finished', 'runner-stopping') OR origin = 'event' AND level = 'WARN')
    AND signal != 'harmless'
    AND fact_id NOT IN (SELECT fact_id FROM sightings WHERE fact_id IS NOT NULL)
    AND (is_everything OR scale_set IS NULL OR list_contains(scale_set_list, scale_set))
    AND coalesce(time BETWEEN subject.since - INTERVAL 1 SECOND AND subject.until + INTERVAL 1 SECOND, true)
GROUP BY scale_set, shape(right(coalesce(detail, text), 120))
ORDER BY count DESC, min(fact_id)

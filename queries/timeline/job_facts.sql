-- GitHub's word on each job, shaped like a signal so that a cause can cite it.
SELECT
    job_key, scale_set, source, line, queued_at AS time, queued_at AS since,
    if(has_started OR completed_at IS NOT NULL, waited_until, 'infinity') AS until,
    array_to_string(labels, ', ') AS detail,
    concat_ws(', ', 'name: ' || name, 'status: ' || status, 'labels: [' || detail || ']') AS text,
    status, labels, has_started, is_hosted, queued_at, assigned_at, waited_until, completed_at
FROM job_timeline
WHERE known_from = 'github' AND NOT is_carried_over

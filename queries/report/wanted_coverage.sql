-- A part's coverage that belongs in a report. None is ever left out.
SELECT cluster, capture, source, line, namespace, pod, pod_uid, container, restart, kind, since, until, gap, reason
FROM scoped_coverage
WHERE in_subject

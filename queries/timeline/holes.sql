-- One row per stored gap that no other capture filled. One of a moment is between two lines, and nothing fills that.
SELECT DISTINCT hole.cluster, hole.source, hole.kind, hole.namespace, hole.pod, hole.pod_uid, hole.since, hole.until, reason
FROM stored_coverage AS hole
ANTI JOIN watched ON watched.source = hole.source AND watched.kind = hole.kind
    AND watched.cluster IS NOT DISTINCT FROM hole.cluster AND watched.pod_uid IS NOT DISTINCT FROM hole.pod_uid
    AND watched.since <= hole.since AND hole.until <= watched.until AND hole.until - hole.since > INTERVAL 2 SECOND
WHERE gap

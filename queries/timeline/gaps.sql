-- One row per hole that no other capture filled.
SELECT cluster, source, kind, namespace, pod, pod_uid, since, until, reason FROM merged_holes(holes)

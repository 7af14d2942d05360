-- The period's first fact of each kind that can clear a fault, for the faults that earlier periods left uncleared.
-- A runner's own pod needs none, since its faults are not settled while it lives.
SELECT signal, cluster, scale_set, component, if(runner IS NULL, pod, NULL) AS pod, min(time) AS time, NULL::BIGINT AS fact_id
FROM progress, horizon
WHERE seen_at >= since AND seen_at < until AND (signal = 'runner-took-job' OR signal IN (SELECT unnest(cleared_by) FROM cause_rules))
-- A snapshot also tells of what happened before the period.
GROUP BY signal, cluster, scale_set, component, if(runner IS NULL, pod, NULL), progress.time >= since

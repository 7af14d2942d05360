-- From the objects: one row per object of ARC whose deletion takes too long, with the span in which it did.
WITH marked AS (FROM revisions WHERE is_latest AND deleting_since IS NOT NULL AND kind NOT IN ('Pod', 'Node')),

deletions AS (FROM with_scale_set(marked)),

pending AS (
    FROM deletions
    WHERE change != 'DELETED' AND (time IS NULL OR deleting_since < (SELECT observed_until FROM extent) - longest_deletion())
),

-- Waiting for a running job is what a deletion should do.
working AS (
    SELECT scale_set, runner FROM runners
    WHERE took_job AND job_finished_at IS NULL AND last_pod_gone_at IS NULL
        AND runner NOT IN (SELECT name FROM marked WHERE kind = 'EphemeralRunner' AND status.phase = 'Succeeded' AND name IS NOT NULL)
    UNION
    SELECT scale_set, runner FROM signals
    WHERE signal = 'deletion-awaits-job' AND coalesce(time >= (SELECT observed_until FROM extent) - longest_deletion(), true)
),

controllers AS (SELECT cluster, arg_max(version, coalesce(time, '-infinity')) AS version FROM controller_settings GROUP BY cluster),

-- 0.15 has another finalizer for runner sets, and ignores one that has only the old.
abandoned AS (
    SELECT identity FROM pending
    WHERE kind = 'EphemeralRunnerSet' AND NOT is_in_place AND list_contains(finalizers, 'ephemeralrunner.actions.github.com/finalizer')
        AND (
            scale_set IN (SELECT scale_set FROM scale_set_specs WHERE is_latest AND change != 'DELETED' AND is_at_least(version, '0.15'))
            OR EXISTS (FROM controllers WHERE coalesce(controllers.cluster = pending.cluster, true) AND is_at_least(controllers.version, '0.15'))
        )
),

still_stuck AS (
    SELECT *, deleting_since AS since, 'infinity'::TIMESTAMP AS until, identity IN (FROM abandoned) IS TRUE AS is_abandoned
    FROM pending AS stuck
    WHERE is_abandoned OR (
        NOT EXISTS (FROM working WHERE working.scale_set = stuck.scale_set AND (kind != 'EphemeralRunner' OR working.runner = name))
        -- The scale set's own deletion stands for those of its parts.
        AND (kind NOT LIKE 'Ephemeral%' OR NOT EXISTS (FROM pending AS owner WHERE owner.kind = 'AutoscalingRunnerSet' AND owner.labelled_scale_set = stuck.scale_set))
    )
),

-- From 0.15 a runner holds its slot until it is gone, so it may have held up a job though it went in the end.
freed AS (
    SELECT deletions.*, greatest(deleting_since, job_ended_at) AS since, time AS until, false AS is_abandoned
    FROM deletions
    JOIN (SELECT scale_set, runner AS name, took_job, least(job_finished_at, last_pod_gone_at) AS job_ended_at FROM runners) USING (scale_set, name)
    WHERE change = 'DELETED' AND kind = 'EphemeralRunner' AND is_in_place
        AND (NOT took_job OR job_ended_at IS NOT NULL) AND time > since + longest_deletion()
)

FROM still_stuck UNION ALL BY NAME FROM freed

-- The last lines of each container that failed, shaped like signals. They are the evidence where no wording fits.
WITH dead AS (
    SELECT
        exit.scale_set, exit.runner, exit.pod, exit.pod_uid, exit.container, exit.component, exit.scope, exit.cluster,
        exit.signal AS ending, min(exit.seen_at) AS first_exit_at
    FROM signals AS exit LEFT JOIN runners USING (runner)
    WHERE exit.signal IN ('container-failed', 'sidecar-exited', 'out-of-memory') AND origin = 'object'
        OR exit.signal = 'container-completed' AND NOT took_job AND retired_at IS NULL
    GROUP BY ALL
),

of_dead AS MATERIALIZED (
    SELECT pod, pod_uid, container, restart, time, capture, source, line, format, text FROM stored_logs SEMI JOIN dead USING (pod)
),

spoken AS (
    SELECT DISTINCT ON (dead.pod_uid, dead.container, restart, time, text) dead.*, restart, time, source, line, text
    FROM of_dead AS said JOIN dead ON said.pod = dead.pod AND said.container = dead.container AND coalesce(said.pod_uid = dead.pod_uid, true)
    WHERE can_be_last_word(text, format)
    ORDER BY capture, line, ending
)

SELECT * EXCLUDE (restart, first_exit_at), time AS since, greatest(time, first_exit_at) AS seen_at, concat(pod, '/', container) AS said_by
FROM spoken
QUALIFY row_number() OVER (PARTITION BY pod_uid, pod, container, restart ORDER BY time DESC, line DESC) <= most_last_words()

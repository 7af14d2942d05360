-- The older log lines that the next period is given.
WITH earlier AS NOT MATERIALIZED (SELECT stored_logs.* FROM stored_logs, horizon WHERE time < carries_until),

living_pods AS (SELECT runner AS pod FROM runner_ends, horizon WHERE final_at >= carries_until),

of_living AS MATERIALIZED (
    SELECT pod, pod_uid, container, restart, source, line, time, format, text FROM earlier SEMI JOIN living_pods USING (pod)
),

-- Should the container die without another line, these are its last words.
latest_lines AS (
    SELECT source, line, time FROM of_living
    WHERE can_be_last_word(text, format)
    QUALIFY row_number() OVER (PARTITION BY pod, pod_uid, container, restart ORDER BY time DESC, line DESC) <= most_last_words()
),

-- A controller's log is too long to sort, and its last lines of all will do.
latest_of_controllers AS (
    SELECT unnest(max({'time': time, 'line': line, 'source': source}, most_last_words()), recursive := true)
    FROM earlier SEMI JOIN (SELECT name AS pod FROM revisions WHERE component = 'controller' AND is_latest AND change != 'DELETED') USING (pod)
    WHERE format IS DISTINCT FROM 'continuation'
    GROUP BY source
),

places AS (FROM carried_places UNION FROM latest_lines UNION BY NAME FROM latest_of_controllers),

open_job_logs AS (SELECT source FROM job_log_ends, horizon WHERE final_at >= carries_until)

FROM earlier SEMI JOIN places ON earlier.source = places.source AND earlier.line IS NOT DISTINCT FROM places.line AND earlier.time = places.time
UNION
FROM earlier SEMI JOIN open_job_logs USING (source)

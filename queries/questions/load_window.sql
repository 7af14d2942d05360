-- Reads a large store: every row of the window, and only the faults of the week before it.
CREATE OR REPLACE TABLE stored_logs AS
FROM near_logs WHERE time BETWEEN $since AND $until OR time IS NULL
UNION ALL
FROM past_logs WHERE time >= $past AND time < $since AND level IN ('ERROR', 'FATAL') AND format NOT IN ('runner', 'job-log')
UNION ALL
FROM past_logs WHERE time >= $past AND time < $since AND level = 'INFO' AND is_lasting_fault(message);

CREATE OR REPLACE TABLE stored_events AS
FROM near_events WHERE time BETWEEN $since AND $until OR time IS NULL
UNION ALL
FROM past_events WHERE time >= $past AND time < $since AND type = 'Warning';

CREATE OR REPLACE TABLE stored_objects AS
FROM near_objects WHERE time BETWEEN $since AND $until OR time IS NULL
UNION ALL
(
    FROM past_objects WHERE time >= $past AND time < $since AND kind = 'AutoscalingRunnerSet' AND change != 'MODIFIED'
    QUALIFY row_number() OVER (PARTITION BY cluster, namespace, name ORDER BY time DESC) = 1
);

CREATE OR REPLACE TABLE stored_jobs AS
FROM near_jobs WHERE created_at BETWEEN $since AND $until OR created_at IS NULL
UNION
FROM all_jobs WHERE run_id = $run_id
UNION
FROM all_jobs WHERE $run_id = 0 AND $job_id != 0 AND job_id = $job_id;

CREATE OR REPLACE TABLE stored_coverage AS
FROM near_coverage WHERE coalesce(until >= $since AND since <= $until, true);

-- Outside the window, a job's start is the only sign of recovery that is read.
INSERT INTO distant_starts
SELECT scale_set, min(time)
FROM later_objects
WHERE run_id IS NOT NULL AND change = 'MODIFIED' AND (time >= $past AND time < $since OR time > $until)
GROUP BY scale_set, date_trunc('minute', time);

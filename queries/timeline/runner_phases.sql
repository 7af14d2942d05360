-- One row per runner and phase of its life. Until it connects, a phase bears the name of the link that it waits for.
-- Then it is `idle` or `busy`. From each death without a job until it connects again, it is also `failing`.
WITH limits AS (
    -- A runner that dies stands for the start before its death, and for the moments until it is replaced.
    SELECT INTERVAL 30 SECOND AS doomed_start, INTERVAL 10 SECOND AS replacement, INTERVAL 1 SECOND AS rounding
),

of_runners AS (
    SELECT *, signal IN ('container-failed', 'container-completed', 'runner-finished') OR signal = 'out-of-memory' AND container = 'runner' AS is_end
    FROM signals WHERE runner IS NOT NULL AND component != 'job-pod' AND time IS NOT NULL
),

firsts AS (
    SELECT
        scale_set, runner,
        min(time) FILTER (signal = 'runner-registered') AS registered_at,
        min(time) FILTER (signal = 'pod-scheduled') AS placed_at,
        min(time) FILTER (signal IN ('container-started', 'runner-booting') OR is_end) AS running_at,
        max(time) FILTER (is_end OR signal IN ('container-stopped', 'pod-gone')) AS stopped_at,
        bool_or(component = 'runner' AND origin != 'log') AS has_pod_status
    FROM of_runners GROUP BY ALL
),

-- Where the cluster's data misses a runner's end, GitHub's word that its job has ended still frees its slot.
completions AS (SELECT runner, max(completed_at) AS completed_at FROM jobs GROUP BY ALL),

-- A milestone that was not seen was reached by the time of the next.
lives AS (
    SELECT
        scale_set, runner, created_at, retired_at, gone_at, took_job, has_log, has_pod_status,
        -- A snapshot shows that a runner has a job, and not since when.
        coalesce(job_started_at, if(took_job, least(busy_at, greatest(created_at, running_at, connected_at)), NULL)) AS working_at,
        coalesce(
            least(job_finished_at, gone_at, if(stopped_at > working_at, stopped_at, NULL)),
            if(completed_at > working_at, completed_at, NULL),
            'infinity'
        ) AS ended_at,
        least(connected_at, working_at, ended_at) AS connected_by,
        least(running_at, connected_by) AS running_by,
        least(placed_at, running_by) AS placed_by,
        least(first_pod_at, placed_by) AS pod_by,
        least(registered_at, pod_by) AS registered_by
    FROM runners JOIN firsts USING (scale_set, runner) LEFT JOIN completions USING (runner)
),

-- An idle runner that is scaled down also ends without a job.
deaths AS (
    SELECT scale_set, runner, time, created_at, least(working_at, ended_at + replacement) AS lived_until, doomed_start
    FROM of_runners JOIN lives USING (scale_set, runner), limits
    WHERE is_end AND coalesce(time < working_at, NOT took_job) AND coalesce(time < retired_at, true) AND coalesce(time < gone_at + rounding, true)
),

phases AS (
    SELECT scale_set, runner, unnest([
        {'phase': 'registered', 'since': created_at, 'until': registered_by, 'is_seen': true},
        {'phase': 'pod-created', 'since': if(created_at IS NULL, NULL, registered_by), 'until': pod_by, 'is_seen': true},
        {'phase': 'scheduled', 'since': pod_by, 'until': placed_by, 'is_seen': has_pod_status},
        {'phase': 'started', 'since': placed_by, 'until': running_by, 'is_seen': has_pod_status},
        -- From outside, a runner that cannot connect looks like an idle one.
        {'phase': 'connected', 'since': running_by, 'until': connected_by, 'is_seen': has_log},
        {'phase': 'idle', 'since': connected_by, 'until': least(working_at, ended_at), 'is_seen': true},
        -- Only the listener may have told of it, and then its end would not show.
        {'phase': 'busy', 'since': working_at, 'until': ended_at, 'is_seen': created_at IS NOT NULL OR has_log}
    ], recursive := true)
    FROM lives
    UNION ALL
    SELECT death.scale_set, death.runner, 'failing', min(greatest(created_at, death.time - doomed_start)), least(lived_until, next.time), true
    FROM deaths AS death
    ASOF LEFT JOIN (FROM of_runners WHERE signal = 'runner-connected') AS next ON death.runner = next.runner AND death.time < next.time
    GROUP BY ALL
)

SELECT scale_set, runner, phase, since, until, is_seen FROM phases WHERE since < until

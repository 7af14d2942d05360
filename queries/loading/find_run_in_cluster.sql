-- When the cluster saw a run or a runner. Without the runner's objects, its end is guessed at an hour.
SELECT min(time) AS since, max(time + if(is_line, INTERVAL 1 HOUR, INTERVAL 0 HOUR)) AS until
FROM (
    SELECT time, false AS is_line FROM all_objects WHERE if($run_id > 0, run_id = $run_id, name = $runner)
    UNION ALL
    SELECT time, true FROM all_logs WHERE $run_id > 0 AND run_id = $run_id
)

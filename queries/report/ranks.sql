-- Every standing that a row can have in a report. The highest rank is left out first, and within a rank the oldest row.
--   cited             a finding quotes it
--   telling           a rule reads it, it names a run, or it is an object that outlives a job
--   routine revision  of a pod or a runner, and no rule reads it
--   routine message   a log line or an event that no rule reads
--   runner chatter    a runner's diagnostics at INFO
WITH best_first AS (
    SELECT ['cited', 'telling', 'routine revision', 'routine message', 'runner chatter'] AS standings
),

numbered AS (SELECT unnest(standings) AS standing, generate_subscripts(standings, 1) AS rank FROM best_first)

SELECT standing, rank, standing != 'cited' AS is_trimmable, standing NOT IN ('cited', 'telling') AS is_routine
FROM numbered

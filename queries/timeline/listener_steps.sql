-- One row per step of a scale set's listener, with the step before and the time of the next.
SELECT
    *,
    signal IN ('listener-deleted', 'listener-exited', 'listener-replaced') OR level IS NOT DISTINCT FROM 'FATAL' AS is_exit,
    lag(signal) OVER steps AS previous_signal,
    lag(fact_id) OVER steps AS previous_fact_id,
    lead(time) OVER steps AS next_time
FROM signals
WHERE time IS NOT NULL AND (
    signal IN ('listener-deleted', 'listener-exited', 'listener-replaced', 'listener-session', 'listener-polled', 'target')
    OR component = 'listener' AND level = 'FATAL'
)
WINDOW steps AS (PARTITION BY scale_set ORDER BY fact_id)

-- The facts that a cause's `cleared-by` may name: every signal, and those that only a sequence shows.
SELECT signal, time, cluster, scale_set, component, pod, runner, fact_id, seen_at FROM signals WHERE time IS NOT NULL
UNION ALL
-- A listener logs a poll before it sends it. Only what follows shows that GitHub answered.
SELECT 'listener-answered', time, cluster, scale_set, component, pod, runner, fact_id, seen_at
FROM listener_steps WHERE signal = 'target' AND previous_signal = 'listener-polled'
UNION ALL
SELECT 'capacity-free', time, cluster, scale_set, component, pod, runner, fact_id, seen_at
FROM targets WHERE decision < max_runners OR min_runners = max_runners AND assigned < max_runners
UNION ALL
SELECT 'slots-wasted', until, cluster, scale_set, 'listener', NULL, NULL, NULL, until
FROM demand_spans WHERE has_no_working_slots AND is_answered AND until - since >= empty_poll() AND demand > 0
UNION ALL
-- Several programs tell of one job's start. This is the first to do so.
SELECT 'runner-took-job', started_at, NULL, scale_set, NULL, NULL, runner, fact_id, started_at
FROM job_starts WHERE started_at IS NOT NULL

-- Where a fact must occur to clear a fault: in the same cluster for the controller's, else in the same scale set.
CREATE MACRO clearing_key(scope, cleared_on, cluster, scale_set, component, pod) AS if(
    scope = 'controller' AND cleared_on != 'pod',
    concat('*', cluster, if(cleared_on = 'component', component, '')),
    concat(scale_set, '|', CASE cleared_on WHEN 'pod' THEN pod WHEN 'component' THEN component END)
);

-- Adds to each sighting the first fact after it that its cause names in `cleared-by`, and its scale set's next job.
CREATE MACRO with_next_progress(sighted, progressed) AS TABLE
WITH clearing_signals AS (
    SELECT cause, cleared_on, unnest(cleared_by) AS signal FROM cause_rules WHERE cause IN (SELECT cause FROM query_table(sighted))
),

clearings AS (
    SELECT cause, time, fact_id, unnest([
        clearing_key('controller', cleared_on, cluster, scale_set, component, pod),
        clearing_key('scale-set', cleared_on, cluster, scale_set, component, pod)
    ]) AS clearing_key
    FROM clearing_signals JOIN query_table(progressed) USING (signal)
),

starts AS (SELECT scale_set, time, fact_id FROM query_table(progressed) WHERE signal = 'runner-took-job'),

-- A time in whole seconds may stand for any moment in that second.
timed AS (
    SELECT *, time + to_milliseconds(if(microsecond(time) % 1000000 = 0, 999, 0)) AS surely_after FROM query_table(sighted)
)

SELECT
    timed.* EXCLUDE (surely_after),
    clearings.time AS next_clearing_at, starts.time AS next_start_at, [clearings.fact_id, starts.fact_id] AS next_fact_ids
FROM timed
ASOF LEFT JOIN clearings ON timed.cause = clearings.cause AND timed.clearing_key = clearings.clearing_key AND surely_after < clearings.time
ASOF LEFT JOIN starts ON timed.scale_set = starts.scale_set AND surely_after < starts.time

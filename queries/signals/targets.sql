-- One row per scaling decision of a listener. Up to 0.13, an empty poll logs 0 assigned jobs but keeps its decision.
SELECT
    *,
    amount AS assigned,
    number_field(text, 'decision') AS decision,
    number_field(text, 'min') AS min_runners,
    number_field(text, 'max') AS max_runners,
    greatest(assigned, decision - min_runners) AS demand,
    demand > coalesce(lag(demand) OVER decisions, 0) AS demand_rose,
    lag(fact_id) OVER decisions AS previous_fact_id
FROM signals
WHERE signal = 'target'
WINDOW decisions AS (PARTITION BY scale_set ORDER BY fact_id)

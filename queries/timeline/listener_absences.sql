-- One row per span in which a scale set had no listener session.
SELECT exit.scale_set, min(exit.time) AS since, coalesce(session.time, 'infinity') AS until, min(exit.fact_id) AS fact_id
FROM (FROM listener_steps WHERE is_exit) AS exit
ASOF LEFT JOIN (FROM listener_steps WHERE NOT is_exit) AS session
    ON exit.scale_set = session.scale_set AND exit.fact_id < session.fact_id
GROUP BY ALL

-- For each period, the chains among the incidents that can bear on its jobs.
SELECT root.number, root_id, result_id
FROM chains
JOIN incidents_by_period AS result ON result.incident_id = result_id
JOIN incidents_by_period AS root ON root.incident_id = root_id AND root.number = result.number
ORDER BY root.number

-- One row per scale set, topic and value of settings_traces, in any period.
SELECT cluster, scale_set, topic, value, min(since) AS since, max(until) AS until, max(quotation) AS quotation
FROM digested_settings_traces
GROUP BY cluster, scale_set, topic, value, since IS NULL

-- The jobs that started in a span before the window, for its faults to end at.
INSERT INTO distant_starts
SELECT scale_set, min(time) FROM span_objects
WHERE run_id > 0 AND time BETWEEN $first AND $last AND change = 'MODIFIED'
GROUP BY scale_set, date_trunc('minute', time)

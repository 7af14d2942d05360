UPDATE asked SET store_end = greatest(
    (SELECT time FROM last_logs ORDER BY time DESC LIMIT 1), (SELECT time FROM last_objects ORDER BY time DESC LIMIT 1)
)
RETURNING store_end

INSERT INTO stored_logs FROM span_logs WHERE message = $message AND time BETWEEN $first AND $last

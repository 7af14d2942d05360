INSERT INTO stored_logs FROM week_logs WHERE message = $message AND time BETWEEN $first AND $last

-- One row per log line.
CREATE VIEW logs AS FROM each_line_once(stored_logs)

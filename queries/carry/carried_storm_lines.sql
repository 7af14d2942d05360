-- How many lines each carried line of a storm stands for.
FROM storm_lines SEMI JOIN carried_logs USING (source, line, time)

-- A deletion that waits for no job is stuck after this long.
CREATE MACRO longest_deletion() AS INTERVAL 3 MINUTE

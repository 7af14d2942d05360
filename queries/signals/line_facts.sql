-- One row per meaningful log line, with its subject.
WITH once AS (FROM each_line_once(worded_lines))

SELECT * FROM with_subject(once)

-- One row per meaningful log line, with its subject. GitHub's are in github_statements.
WITH doubled AS (SELECT hash(pod_uid, time, text) AS mark FROM worded_lines GROUP BY mark HAVING count(*) > 1),

unowned AS (SELECT hash(text) AS mark FROM worded_lines WHERE pod_uid IS NULL),

-- To find copies is slow, and a collector's lines seldom have any.
marked AS NOT MATERIALIZED (
    SELECT *, hash(pod_uid, time, text) IN (FROM doubled) OR hash(text) IN (FROM unowned) AS may_have_copy FROM worded_lines
),

doubtful AS (FROM marked WHERE may_have_copy),

once AS (FROM each_line_once(doubtful) UNION ALL FROM marked WHERE NOT may_have_copy)

SELECT * EXCLUDE (may_have_copy) FROM with_subject(once) WHERE job_named_by(logger) IS NULL

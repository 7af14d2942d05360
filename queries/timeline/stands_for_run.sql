-- Whether a job is the row that stands in for an attempt in which GitHub has created no job. ARC knows nothing of it.
CREATE MACRO stands_for_run(known_from, job_id, has_started) AS known_from = 'github' AND job_id IS NULL AND NOT has_started

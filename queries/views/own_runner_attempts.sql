-- One period's share of `runner_attempts`.
CREATE VIEW own_runner_attempts AS
SELECT attempt.* FROM runner_attempts AS attempt LEFT JOIN runner_ends USING (runner)
WHERE settles_here(coalesce(final_at, ended_at, created_at, 'infinity'))

-- The scale set of each runner that this period settles.
SELECT runner, scale_set FROM runners JOIN runner_ends USING (runner) WHERE settles_here(final_at) ORDER BY runner

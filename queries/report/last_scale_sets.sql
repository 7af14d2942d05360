-- Each scale set as last seen, for the bug form.
SELECT body
FROM objects SEMI JOIN last_revisions USING (row_id)
WHERE kind = 'AutoscalingRunnerSet'
ORDER BY time NULLS FIRST, line NULLS FIRST, row_id

-- When each imported log of a job or a runner ends, if it names no pod. Its later lines say what the earlier ones meant.
SELECT source, max(until) AS final_at
FROM stored_coverage
WHERE kind = 'file' AND pod IS NULL AND source IN (SELECT source FROM facts WHERE voice IN ('job', 'runner'))
GROUP BY source

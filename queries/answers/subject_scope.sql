-- The scale sets and the window that the question is about, in one row. No scale set means all of them.
WITH run AS (
    SELECT
        flatten(list(candidates)) AS candidates, min(queued_at) AS queued_at,
        max(coalesce(completed_at, greatest(waited_until, as_of))) AS ended_at
    FROM run_jobs, extent
)

SELECT
    list_sort(list_distinct(list_concat(candidates, (SELECT list(scale_set) FROM asked_scale_sets), []))) AS scale_set_list,
    NOT names_run AND asked.scale_set IS NULL AND asked.runner IS NULL AS is_everything,
    coalesce(asked.since, queued_at, extent.since) AS since,
    coalesce(asked.until, ended_at, as_of) AS until
FROM asked POSITIONAL JOIN extent POSITIONAL JOIN run

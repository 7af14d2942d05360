-- The words by which a line may mention each scale set, and whether the report is about that scale set.
SELECT
    is_everything OR list_contains(scale_set_list, scale_set) AS is_ours,
    name,
    namespace,
    trim(regexp_extract(config_url, '://[^/]+/(.*)', 1), '/') AS github_path
FROM scale_sets, subject_scope

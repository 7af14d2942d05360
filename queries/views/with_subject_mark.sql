-- Marks the rows that belong to the subject's scale sets, or to no scale set at all.
CREATE MACRO with_subject_mark(scoped) AS TABLE
SELECT one.* EXCLUDE (subject), is_everything OR scale_set IS NULL OR list_contains(scale_set_list, scale_set) AS in_subject
FROM query_table(scoped) AS one, subject_scope

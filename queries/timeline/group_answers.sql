-- For each job and scale set that could serve it, what GitHub said of that scale set's runner group. The columns of the
-- answer are null where it said nothing, or the group is not known for certain.
WITH serving AS (
    SELECT
        job_key, candidate.scale_set AS served_by, lower(nullif(version.runner_group, '')) AS group_name,
        lower(trim(captured(config_url, '://[^/]+/(.*)'), '/')) AS path,
        starts_with(path, 'enterprises/') AS is_of_enterprise,
        -- A repository's own scale set is in no group.
        deleted_at IS NULL AND (is_of_enterprise OR path = lower(split_part(repository, '/', 1))) AS has_group
    FROM (FROM job_timeline SEMI JOIN job_answers USING (job_key)) AS job
    JOIN job_candidates AS candidate USING (job_key)
    LEFT JOIN scale_set_versions AS version ON version.scale_set = candidate.scale_set AND is_in_force(version.span, waited_until)
),

answers AS (
    SELECT
        *, lower(field(text, 'runner_group')) AS answered_name,
        field(text, 'default') = 'true' AS is_default, field(text, 'inherited') = 'true' AS is_inherited
    FROM job_answers
    WHERE answered_name IS NOT NULL
)

-- An organization and its enterprise can each have a group of one name, and each has a default one.
SELECT serving.job_key, served_by, answers.* EXCLUDE (job_key, answered_name, is_default, is_inherited)
FROM serving
LEFT JOIN answers
    ON answers.job_key = serving.job_key AND has_group AND is_inherited = is_of_enterprise
    AND if(group_name IS NULL, is_default, answered_name = group_name)

-- The odd lines: what the subject printed that no cause accounts for and healthy runners do not print. Repeats are
-- folded, and the most telling comes first.
WITH points AS (
    SELECT 4 AS for_a_reason, 3 AS for_a_level, 2 AS for_a_failure, 2 AS for_own_runner, 1 AS for_the_end, 1 AS for_rarity,
        -- "Process completed with exit code 1" says that something failed, and the lines before it say what.
        -6 AS for_a_closing_line, -3 AS for_a_warning, -12 AS for_a_passed_step
),

in_subject AS (
    SELECT fact.*
    FROM nearby_odd_facts AS fact ANTI JOIN known_routine USING (scale_set, template), subject_scope AS subject
    WHERE NOT (is_foreign AND (SELECT has_cluster_data FROM installation))
        AND (is_everything OR scale_set IS NULL OR list_contains(scale_set_list, scale_set))
        AND (about_job IS NULL OR about_job IN (SELECT job_id FROM asked_jobs))
        AND coalesce(time BETWEEN subject.since - INTERVAL 1 SECOND AND subject.until + INTERVAL 1 SECOND, true)
),

scored AS (
    SELECT
        in_subject.*,
        if(gives_reason, for_a_reason, 0) + if(is_flagged, for_a_level, 0) + if(tells_of_failure, for_a_failure, 0)
            + if(runner IN (SELECT own_runner FROM run_jobs) OR about_job IS NOT NULL, for_own_runner, 0)
            + for_the_end * cume_dist() OVER (PARTITION BY source ORDER BY line)
            + for_rarity / sum(repeats) OVER (PARTITION BY scale_set, template)
            + if(is_closing_line, for_a_closing_line, 0) + if(is_in_passed_step, for_a_passed_step, 0) + if(is_warning, for_a_warning, 0) AS score
    FROM in_subject, points
),

folded AS (
    SELECT
        scale_set,
        min({'is_echo': is_echo, 'time': time, 'source': source, 'line': line, 'pod_uid': pod_uid, 'text': text, 'said_by': said_by}) AS first,
        coalesce(sum(repeats) FILTER (NOT is_echo), sum(repeats))::BIGINT AS count, max(time) AS last_time, max(score) AS score
    FROM scored
    GROUP BY scale_set, template
)

SELECT first.time, first.source, first.line, first.pod_uid, first.text, first.said_by, count, last_time, scale_set
FROM folded
ORDER BY score DESC, first.time, first.source, first.line

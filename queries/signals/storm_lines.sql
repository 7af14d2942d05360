-- One row per line of a storm, in which ARC logs one error many times a second. Only the first and the last line of each
-- half minute become facts, and the last stands for those between. Periods and their margins are whole half minutes.
WITH limits AS (SELECT INTERVAL 30 SECOND AS slice, 20 AS most_in_a_calm_slice),

errors AS (
    SELECT
        source, line, time,
        hash(cluster, source, pod_uid, subject, time_bucket(slice, time), regexp_replace(complaint, long_id_pattern(), '', 'g')) AS burst
    FROM line_facts, limits
    WHERE component IN ('controller', 'listener') AND message IS NOT NULL AND complaint IS NOT NULL
        AND time >= (SELECT context_since(since) FROM period)
),

storms AS (
    SELECT burst, count(*) AS size, min((time, line)) AS first, max((time, line)) AS last
    FROM errors GROUP BY burst HAVING size > (SELECT most_in_a_calm_slice FROM limits)
),

fresh AS (
    SELECT DISTINCT source, line, time, CASE (time, line) WHEN first THEN 1 WHEN last THEN size - 1 ELSE 0 END AS repeats
    FROM errors JOIN storms USING (burst)
)

FROM fresh UNION ALL SELECT source, line, time, repeats FROM earlier_storm_lines

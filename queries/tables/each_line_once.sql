-- Writes are at-least-once. For each container, time and text, this keeps the largest count in any one capture.
-- A row that lacks a pod UID also gives way to a better-identified copy in another capture.
CREATE MACRO each_line_once(stored) AS TABLE
WITH self_named AS (
    -- A runner's log says whose it is, so two runners' files are not taken for copies.
    SELECT capture, min(regexp_extract(text, runner_own_name_pattern(), 1)) AS own_name
    FROM query_table(stored)
    WHERE pod IS NULL AND format = 'runner' AND regexp_matches(text, runner_own_name_pattern())
    GROUP BY capture HAVING min(regexp_extract(text, runner_own_name_pattern(), 1)) = max(regexp_extract(text, runner_own_name_pattern(), 1))
),

in_several_captures AS (
    SELECT text FROM query_table(stored)
    WHERE text IN (SELECT text FROM query_table(stored) WHERE pod_uid IS NULL)
    GROUP BY text HAVING min(capture) < max(capture)
),

rivals AS (
    SELECT
        cluster, capture, line, time, coalesce(pod, own_name, job_named_by(logger)::VARCHAR) AS writer, pod_uid, text, logged_at,
        -- Log stores cut the runtime's stamp to milliseconds.
        if(time IS DISTINCT FROM logged_at, date_trunc('millisecond', time), NULL) AS stamp,
        (pod_uid IS NOT NULL, pod IS NOT NULL, writer IS NOT NULL, stamp IS NOT NULL, capture) AS standing,
        dense_rank() OVER (PARTITION BY capture, pod, logged_at, text ORDER BY line, time) AS nth_logged,
        dense_rank() OVER (PARTITION BY capture, pod, stamp, text ORDER BY line, time) AS nth_stamped
    FROM query_table(stored) SEMI JOIN in_several_captures USING (text) LEFT JOIN self_named USING (capture)
),

matches AS (
    SELECT *, unnest([(logged_at, nth_logged), (stamp, nth_stamped)]) AS moment, unnest([false, true]) AS by_stamp FROM rivals
),

copies AS (
    SELECT copy.capture AS copy_capture, copy.line AS copy_line, copy.time AS copy_time, copy.text AS copy_text
    FROM matches AS copy SEMI JOIN matches AS better
        ON copy.text = better.text AND copy.by_stamp = better.by_stamp
        AND copy.moment IS NOT DISTINCT FROM better.moment
        AND copy.capture != better.capture AND copy.standing < better.standing
        AND coalesce(copy.writer = better.writer, true)
        AND (better.pod_uid IS NOT NULL OR coalesce(copy.cluster = better.cluster, true))
    WHERE copy.pod_uid IS NULL AND copy.by_stamp = (copy.stamp IS NOT NULL)
)

SELECT * EXCLUDE (nth, own_name)
FROM (
    SELECT *, dense_rank() OVER (PARTITION BY namespace, pod, pod_uid, container, time, text, capture ORDER BY line) AS nth
    FROM query_table(stored)
)
LEFT JOIN self_named USING (capture)
ANTI JOIN copies ON capture = copy_capture AND line = copy_line AND time IS NOT DISTINCT FROM copy_time AND text = copy_text
QUALIFY row_number() OVER (
    PARTITION BY namespace, pod, pod_uid, container, time, text, nth, if(pod_uid IS NULL, cluster, NULL), if(pod IS NULL, own_name, NULL),
        job_named_by(logger)
    ORDER BY restart NULLS LAST, capture
) = 1

-- Readers keep the largest count of equal lines in any one capture, so a container's equal `logs` must share one.
WITH identified AS NOT MATERIALIZED (
    SELECT *, if(pod_uid IS NULL, NULL, md5_number(json_array(pod_uid, container, restart, time, md5(text)))) AS likeness FROM logs
),

in_several_captures AS (
    SELECT likeness, min(capture) AS first_capture
    FROM identified
    WHERE likeness IS NOT NULL
    GROUP BY likeness
    HAVING min(capture) < max(capture) OR count(capture) < count(*)
)

SELECT identified.* EXCLUDE (likeness) REPLACE (coalesce(first_capture, capture) AS capture)
FROM identified LEFT JOIN in_several_captures USING (likeness)

-- The lines of the files in logs/: one for the controller, one for each scale set's listeners, runners and job pods, and
-- one for each job that GitHub told of.
-- A stream is what one container wrote. Its lines stay together, and the streams of a file come as they began.
WITH limits AS (SELECT 120 AS longest_file_name),

titled AS NOT MATERIALIZED (
    SELECT
        *,
        coalesce(
            if(starts_with(logger, 'job/'), logger, NULL),
            concat_ws('_', coalesce(component, 'unknown'), if(component IN ('listener', 'runner', 'job-pod'), owner, NULL))
        ) AS title
    FROM logs
),

filed AS NOT MATERIALIZED (
    SELECT
        *,
        left(regexp_replace(title, '[^A-Za-z0-9-]+', '_', 'g'), longest_file_name) AS file,
        md5_number(json_array(file, source, pod_uid, container, restart)) AS stream,
        md5_number(json_array(file, source, pod_uid, container, restart, capture)) AS stretch
    FROM titled, limits
),

-- A stream may have been recorded in several captures, a stretch in each.
stretches AS (
    SELECT stretch, stream, row_number() OVER (ORDER BY min(time) NULLS LAST, capture, min(line), min(row_id)) AS stretch_place
    FROM filed
    GROUP BY stretch, stream, capture
),

placed AS (SELECT stretch, stretch_place, min(stretch_place) OVER (PARTITION BY stream) AS stream_place FROM stretches)

SELECT file, stream_place, source, pod_uid, restart, coalesce(text, '') AS text
FROM filed JOIN placed USING (stretch)
ORDER BY file, stream_place, stretch_place, line, row_id

-- The spans of the window, in whole minutes, in which each scale set existed and was observed.
WITH clipped AS (
    SELECT
        scale_set,
        greatest(span.since, date_trunc('minute', greatest(reviewed.since, known_since))) AS since,
        least(
            span.until, observed_until,
            date_trunc('minute', least(reviewed.until, deleted_at) + INTERVAL 1 MINUTE - INTERVAL 1 MICROSECOND)
        ) AS until
    FROM replay_observation AS span JOIN replay_scale_sets USING (scale_set), replay_window AS reviewed, (SELECT observed_until FROM extent)
)

FROM clipped WHERE since < until

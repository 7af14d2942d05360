-- Each change of a scale set's spec or of the controller's version.
WITH revised AS (
    SELECT scale_set, time, spec::VARCHAR AS after, lag(after) OVER (PARTITION BY scale_set ORDER BY time, nth) AS before
    FROM scale_set_specs
    UNION ALL
    SELECT NULL, time, version, lag(version) OVER (PARTITION BY cluster ORDER BY time)
    FROM controller_settings WHERE version IS NOT NULL
)

FROM revised WHERE before != after AND time IS NOT NULL ORDER BY time

-- The first and last moment of the data, in one row. What is `observed` leaves out what GitHub said.
SELECT
    min(examined_since) FILTER (part != 'coverage') AS observed_since,
    max(examined_until) AS observed_until,
    min(first_at) FILTER (part != 'coverage') AS since,
    greatest(observed_until, max(reported_until)) AS as_of
FROM census

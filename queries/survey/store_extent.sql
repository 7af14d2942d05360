-- The first and last moment of the data, in one row. What is `observed` leaves out what GitHub said.
SELECT
    min(examined_since) FILTER (part != 'coverage' AND examined_since < misdated_since) AS observed_since,
    max(examined_until) FILTER (examined_until < misdated_since) AS observed_until,
    min(first_at) FILTER (part != 'coverage' AND first_at < misdated_since) AS since,
    greatest(observed_until, max(reported_until) FILTER (reported_until < misdated_since)) AS as_of,
    coalesce(sum(row_count) FILTER (part != 'coverage' AND greatest(last_tick, reported_tick) >= misdated_since), 0)::BIGINT AS misdated_rows,
    max(greatest(examined_until, reported_until)) AS misdated_until
FROM census, dating

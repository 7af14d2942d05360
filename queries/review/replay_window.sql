-- The reviewed time, in one row. The whole hours within it are read as sums, and the edges around them in detail.
SELECT
    since, until, to_seconds(slot_seconds) AS slot,
    date_trunc('hour', since + INTERVAL 1 HOUR - INTERVAL 1 MICROSECOND) AS whole_hours_since, date_trunc('hour', until) AS whole_hours_until
FROM replay_request

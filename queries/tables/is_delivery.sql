-- Whether a row of `stored_jobs` came by webhook. Its `time`, if any, is that of its arrival, which may be late.
CREATE MACRO is_delivery(capture) AS coalesce(starts_with(capture, 'delivery-'), false)

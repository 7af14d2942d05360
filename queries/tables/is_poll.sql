-- Whether a row of `stored_jobs` is from `collect --github`, which stores a job again only when it has changed.
CREATE MACRO is_poll(capture) AS coalesce(starts_with(capture, 'poll-'), false)

-- The period's bounds, in one row. Everything has a moment after which no news can change it, and it is settled by
-- the one period that sees a little past that moment. The last period settles all that is left.
SELECT
    since, until,
    since - look_ahead() AS settles_since,
    until - look_ahead() AS settles_until,
    context_since(until) AS carries_until
FROM period

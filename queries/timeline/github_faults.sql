-- The signals of failed calls to GitHub, with what 0.15 adds to their meaning.
WITH failures AS (
    SELECT
        *,
        regexp_matches(text, listener_check_pattern()) AS withholds_listener,
        -- A line that repeats an error does not name the version, and the line before it does.
        bool_or(is_at_least(captured(text, logged_version_pattern()), '0.15.1')) OVER (PARTITION BY source, scale_set) AS has_short_deadlines
    FROM signals
    WHERE starts_with(signal, 'github-')
)

SELECT
    -- Runners that register meanwhile do not bring the listener back.
    failure.* EXCLUDE (withholds_listener, has_short_deadlines) REPLACE (if(withholds_listener, 'listener', failure.component) AS component),
    if(withholds_listener AND made.time <= failure.time + look_ahead(), made.time, NULL) AS until,
    -- A slow GitHub is enough to miss it, so it does not show that there is no route.
    (
        has_short_deadlines AND failure.signal = 'github-no-route' AND failure.component = 'controller'
        AND regexp_matches(replace(failure.text, '\"', '"'), bare_deadline_pattern())
    ) IS TRUE AS is_short_deadline
FROM failures AS failure
ASOF LEFT JOIN (SELECT scale_set, time FROM signals WHERE signal = 'listener-created') AS made
    ON failure.scale_set = made.scale_set AND failure.time < made.time

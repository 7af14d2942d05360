-- Merges intervals. It takes rows with `strand`, `since` and `until`, and numbers the stretches of each strand: a row
-- starts a new one if it begins more than `slack` after all earlier rows have ended. Rows with no time join the last.
CREATE MACRO with_stretch(spans, slack) AS TABLE
WITH marked AS (
    SELECT *, coalesce(since - slack > max(until) OVER earlier, false) AS starts_anew
    FROM query_table(spans)
    WINDOW earlier AS (PARTITION BY strand ORDER BY since ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
)

SELECT * EXCLUDE (starts_anew), sum(starts_anew::INTEGER) OVER (PARTITION BY strand ORDER BY since) AS stretch
FROM marked

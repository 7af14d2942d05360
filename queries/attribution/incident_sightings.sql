-- Numbers the incidents: sightings of one cause and scope belong together while their holds touch.
WITH adopted AS (
    -- A sighting of unknown scope joins the only scale set that shows the same cause, and adds nothing to its certainty.
    SELECT * REPLACE (
        if(is_adopted, sole_scale_set, scale_set) AS scale_set,
        if(is_adopted, 'scale-set', scope) AS scope,
        if(is_adopted, 'possible', confidence) AS confidence
    )
    FROM (
        SELECT
            *,
            min(scale_set) OVER same_cause AS sole_scale_set,
            coalesce(scope = 'unknown' AND job_key IS NULL AND sole_scale_set = max(scale_set) OVER same_cause AND (
                time IS NULL OR time BETWEEN min(if(scale_set IS NULL, NULL, since)) OVER same_cause - INTERVAL 1 MINUTE
                    AND max(if(scale_set IS NULL, NULL, time)) OVER same_cause + INTERVAL 1 MINUTE
            ), false) AS is_adopted
        FROM holds
        WINDOW same_cause AS (PARTITION BY cause)
    )
),

marked AS (
    SELECT
        *,
        (cause, scale_set, scope = 'controller', if(scale_set IS NULL, cluster, NULL), struck_runner, job_key, is_blip) AS strand,
        coalesce(since - INTERVAL 90 SECOND > max(holds_until) OVER (
            PARTITION BY strand ORDER BY since NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ), false) AS starts_anew
    FROM adopted
)

SELECT dense_rank() OVER (ORDER BY strand, episode) AS incident_id, * EXCLUDE (strand, episode, starts_anew, sole_scale_set, is_adopted)
FROM (SELECT *, sum(starts_anew::INT) OVER (PARTITION BY strand ORDER BY since NULLS LAST) AS episode FROM marked)

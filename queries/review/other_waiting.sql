-- The waiting in the window that no cause accounts for, by scale set and stage.
WITH parts AS (
    SELECT scale_set, stage, seconds FROM waiting_sums WHERE period = 'now'
    UNION ALL
    SELECT scale_set, stage, -seconds FROM reviewed_losses WHERE period = 'now'
)

SELECT scale_set, stage, round(sum(seconds), 3) AS seconds
FROM parts WHERE stage IS NOT NULL
GROUP BY scale_set, stage HAVING round(sum(parts.seconds), 3) > 0

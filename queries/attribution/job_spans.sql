-- Each job's wait, cut into spans that do not overlap and add up.
WITH pieces AS (
    SELECT job_key, cut AS since, lead(cut) OVER (PARTITION BY job_key ORDER BY cut) AS until
    FROM (SELECT DISTINCT job_key, unnest([since, until]) AS cut FROM wait_claims)
),

won AS (
    SELECT piece.job_key, piece.since, piece.until, min({'precedence': precedence, 'stage': stage, 'cause': cause}) AS claim
    FROM pieces AS piece JOIN wait_claims AS claim
        ON claim.job_key = piece.job_key AND claim.since <= piece.since AND piece.until <= claim.until
    GROUP BY ALL
),

spans AS (SELECT job_key, claim.stage, claim.cause, since, until, (job_key, claim.stage, claim.cause) AS strand FROM won)

SELECT job_key, stage, cause, min(since) AS since, max(until) AS until
FROM with_stretch(spans, INTERVAL 0 SECOND)
GROUP BY job_key, stage, cause, stretch

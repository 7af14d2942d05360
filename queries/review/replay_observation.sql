-- The unbroken spans in which each scale set's cluster was observed, over all time.
WITH spans AS (
    SELECT scale_set, scale_set AS strand, since, until
    FROM replay_scale_sets AS known JOIN known_observation AS observed ON coalesce(known.cluster = observed.cluster, true)
)

SELECT scale_set, min(since) AS since, max(until) AS until FROM with_stretch(spans, INTERVAL 0 SECOND) GROUP BY scale_set, stretch

-- Names the incidents: holds of one cause and scope belong together while they touch.
WITH spans AS (
    SELECT
        * EXCLUDE (holds_until), holds_until AS until,
        (cause, scale_set, scope = 'controller', if(scale_set IS NULL, cluster, NULL), struck_runner, job_key, is_blip) AS strand
    FROM holds
)

SELECT
    stable_id((strand, min(since) OVER (PARTITION BY strand, stretch))) AS incident_id,
    sighting_id, until AS holds_until, cleared_at, is_over, is_blip
FROM with_stretch(spans, longest_pause_in_incident())

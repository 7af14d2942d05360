-- What each cause file's header declares.
SELECT
    id AS cause, * EXCLUDE (id, lasts_seconds, grace_seconds),
    to_seconds(lasts_seconds) AS lasts, to_seconds(grace_seconds) AS grace
FROM (
    SELECT unnest(from_json($rules, '[{
        "id": "VARCHAR", "stage": "VARCHAR", "lasts_seconds": "DOUBLE", "grace_seconds": "DOUBLE",
        "cleared_by": ["VARCHAR"], "cleared_on": "VARCHAR", "leads_to": ["VARCHAR"], "overrides": ["VARCHAR"],
        "is_fallback": "BOOLEAN", "strikes_jobs": "BOOLEAN"
    }]'), max_depth := 2)
)

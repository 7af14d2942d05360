-- One row per period, with a fingerprint of all that its jobs are measured against.
WITH inputs AS (
    SELECT number, hash(struct_pack(*COLUMNS(* EXCLUDE (number)))) AS fingerprint FROM incidents_by_period
    UNION ALL SELECT number, hash((root_id, result_id)) FROM chains_by_period
    UNION ALL SELECT number, hash((incident_id, runner)) FROM runners_by_period
    UNION ALL SELECT number, hash((scale_set, since, until)) FROM absences_by_period
    UNION ALL SELECT number, hash((job_key, since, until)) FROM passed_over_by_period
)

SELECT number, sum(fingerprint)::VARCHAR AS fingerprint FROM periods LEFT JOIN inputs USING (number) GROUP BY ALL ORDER BY number

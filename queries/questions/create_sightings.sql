-- The columns that a cause may return. Each piece of its evidence is a row, called a sighting.
CREATE TABLE sightings (
    cause VARCHAR, confidence VARCHAR, until TIMESTAMP, job_key BIGINT, fact_id BIGINT, time TIMESTAMP, since TIMESTAMP,
    seen_at TIMESTAMP, signal VARCHAR, origin VARCHAR, component VARCHAR, cluster VARCHAR, scope VARCHAR, scale_set VARCHAR,
    runner VARCHAR, pod VARCHAR, pod_uid VARCHAR, namespace VARCHAR, detail VARCHAR, amount BIGINT, source VARCHAR,
    line BIGINT, text VARCHAR, wording INTEGER, said_by VARCHAR
)

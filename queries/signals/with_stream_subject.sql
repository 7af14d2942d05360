-- Gives a line that names no subject, or only its listener pod, the subject of its stream.
CREATE MACRO with_stream_subject(said) AS TABLE
WITH sole_components AS (
    SELECT capture, min(component) AS sole_component
    FROM line_facts
    WHERE pod IS NULL AND component != 'unknown'
    GROUP BY capture HAVING min(component) = max(component)
)

SELECT
    line.* REPLACE (
        if(component = 'unknown', coalesce(sole_component, component), component) AS component,
        if(subject.name IS NULL OR component = 'listener' AND subject.kind = 'autoscalinglistener',
            coalesce(stream_subject, subject), subject) AS subject
    )
FROM query_table(said) AS line
LEFT JOIN sole_components USING (capture)
LEFT JOIN stream_subjects
    ON stream = coalesce(pod, line.capture) AND stream_component = if(component = 'unknown', sole_component, component)

-- A listener's or a runner's log names its subject only now and then. One row per stream that names just one.
SELECT
    coalesce(pod, capture) AS stream,
    component AS stream_component,
    arg_max(subject, (subject.kind = 'ephemeralrunnerset', subject.namespace IS NOT NULL)) AS stream_subject
FROM line_facts
WHERE subject.name IS NOT NULL AND (
    component = 'runner' AND pod IS NULL
    OR component = 'listener' AND subject.kind IN ('ephemeralrunnerset', 'autoscalingrunnerset')
)
GROUP BY ALL
HAVING count(DISTINCT if(component = 'listener', without_suffix(subject.name), subject.name)) = 1
    AND count(DISTINCT subject.namespace) <= 1

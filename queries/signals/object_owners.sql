-- The scale set and component of each object by name, as its labels gave them.
SELECT
    namespace AS owned_namespace, name AS owned_name,
    max(labelled_scale_set) AS labelled_scale_set, max(component) AS pod_component,
    max(subject) FILTER (kind = 'Pod') AS pod_subject
FROM revisions
GROUP BY ALL

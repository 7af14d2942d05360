-- Whether a collector's source is one that shows what the owner of a link does. A log's is NAMESPACE/POD/CONTAINER.
CREATE MACRO shows_work_of(owner, source, runner) AS CASE
    WHEN owner IS NULL THEN NOT ends_with(source, 'events') AND NOT ends_with(source, 'nodes')
    WHEN owner = 'controller' THEN component_of_pod(split_part(source, '/', 2), NULL) = 'controller' OR ends_with(source, 'ephemeralrunners')
    WHEN owner IN ('scheduler', 'kubelet') THEN ends_with(source, 'runner-pods')
    WHEN owner = 'runner' THEN split_part(source, '/', 2) = runner OR ends_with(source, 'runner-pods')
    ELSE component_of_pod(split_part(source, '/', 2), NULL) = 'listener' OR ends_with(source, 'control-pods')
END

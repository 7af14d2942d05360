-- The spans in which a controller's log was watched.
SELECT cluster, source, pod_uid, since, until FROM watched WHERE component_of_pod(pod, NULL) = 'controller'

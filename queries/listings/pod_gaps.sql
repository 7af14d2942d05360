-- The known holes in a pod's logs.
SELECT source, since, until, reason FROM gaps
WHERE pod = $pod AND coalesce(namespace = $namespace::TEXT, true)
ORDER BY since, source

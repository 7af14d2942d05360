-- What a runner printed on its way to a successful job is routine for its scale set.
SELECT DISTINCT scale_set, template
FROM complaints
WHERE origin = 'log' AND component IN ('runner', 'job-pod')
    AND runner IN (SELECT runner FROM jobs WHERE conclusion = 'success' UNION SELECT runner FROM runners WHERE has_succeeded)

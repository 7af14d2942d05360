-- What a job can be waiting for: the link that is next, and whose it is. Where several states hold, the first here wins.
SELECT row_number() OVER () AS precedence, *
FROM (VALUES
    ('at-gate', 'offered', 'github'),
    ('refused', 'offered', 'github'),
    ('not-offered', 'offered', 'github'),
    -- The runner that took the job in the end says more than any other.
    ('own-runner-not-registered', 'registered', 'controller'),
    ('own-runner-not-pod-created', 'pod-created', 'controller'),
    ('own-runner-not-scheduled', 'scheduled', 'scheduler'),
    ('own-runner-not-started', 'started', 'kubelet'),
    ('own-runner-not-connected', 'connected', 'runner'),
    ('scale-set-absent', 'offered', 'scale-set'),
    ('listener-not-scheduled', 'offered', 'scheduler'),
    ('listener-not-started', 'offered', 'kubelet'),
    ('listener-not-made', 'offered', 'controller'),
    ('listener-down', 'offered', 'listener'),
    ('runner-failing', 'connected', 'runner'),
    ('at-limit', 'scaled', 'scale-set'),
    ('runner-not-registered', 'registered', 'controller'),
    ('runner-not-pod-created', 'pod-created', 'controller'),
    ('runner-not-scheduled', 'scheduled', 'scheduler'),
    ('runner-not-started', 'started', 'kubelet'),
    ('runner-not-connected', 'connected', 'runner'),
    ('runner-idle', 'job-started', 'github'),
    ('turning-over', 'scaled', 'scale-set'),
    ('runner-asked-for', 'registered', 'controller'),
    ('listening', 'offered', 'github'),
    ('listener-silent', 'offered', 'listener'),
    ('no-scale-set', 'offered', 'scale-set'),
    ('out-of-sight', 'offered', NULL),
    ('runner-lost', 'job-ended', 'runner'),
    ('runner-troubled', 'job-ended', 'runner')
) AS states (state, link, owner)

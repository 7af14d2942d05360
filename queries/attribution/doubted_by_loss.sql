-- The causes that are found by what did not happen, each with a time in which a damaged file may hide that it did.
WITH silences (cause, part) AS (
    VALUES
        ('controller-absent', 'objects'),
        ('controller-backlog', 'logs'), ('controller-backlog', 'objects'),
        ('finalizer-stuck', 'objects'),
        ('job-not-assigned', 'logs'),
        ('listener-stalled', 'logs'),
        ('no-matching-scale-set', 'objects'),
        ('runner-stuck', 'logs'), ('runner-stuck', 'objects')
)

SELECT cause, since, until FROM silences JOIN lost_spans USING (part)

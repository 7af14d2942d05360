-- The changes of specs and versions, oldest first.
SELECT scale_set, time, before, after FROM known_changes ORDER BY time

-- How many holes the recording has in the window, in one row. Damaged files have notes of their own.
SELECT count(*) AS gaps
FROM known_gaps AS hole, review_scope AS scope
WHERE NOT is_loss(reason) AND coalesce(hole.until >= scope.since, true) AND coalesce(hole.since <= scope.until, true)
    AND coalesce(hole.scale_set = scope.scale_set, true)

-- One row per damaged file: the table that it belongs to, and the time that its rows may have covered.
SELECT split_part(source, '/', 1) AS part, coalesce(since, '-infinity') AS since, coalesce(until, 'infinity') AS until
FROM digested_settled_holes
WHERE is_loss(reason)

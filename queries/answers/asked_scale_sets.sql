-- The scale sets that --scale-set or --runner names.
SELECT known.scale_set
FROM known_scale_sets AS known, asked
WHERE lower(replace(asked.scale_set, '_', '-')) IN (lower(known.scale_set), name, namespace || '/' || name)
    OR namespace IS NULL AND name = split_part(asked.scale_set, '/', 2)
UNION
SELECT scale_set FROM homes_of_asked_runner

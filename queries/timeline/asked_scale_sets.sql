-- The scale sets that --scale-set or --runner names.
SELECT scale_sets.scale_set
FROM scale_sets, asked
WHERE lower(replace(asked.scale_set, '_', '-')) IN (lower(scale_sets.scale_set), name, namespace || '/' || name)
    OR namespace IS NULL AND name = split_part(asked.scale_set, '/', 2)
UNION
SELECT runners.scale_set FROM runners, asked WHERE runners.runner = asked.runner

-- One row per period, with the files that it reads and all else that its digest depends on, but for what the period
-- before hands on. A period reads its own rows, those of the last minutes before it, and those that have no time.
WITH stored AS (
    SELECT number, part, list(DISTINCT file ORDER BY file) AS files, sum(fingerprint) AS fingerprint, min(first_at) AS first_at,
        max(greatest(last_tick, reported_tick)) AS last_tick
    FROM periods JOIN census ON coalesce(last_tick + tick(), 'infinity') > context_since(since) AND coalesce(first_tick, '-infinity') < until
    GROUP BY ALL
),

by_period AS (
    SELECT
        number, map(list(part), list(files)) AS files, string_agg(part || fingerprint, ' ' ORDER BY part) AS fingerprint,
        min(first_at) FILTER (part != 'coverage') AS first_at, max(last_tick) AS last_tick
    FROM stored GROUP BY ALL
),

-- A scale set that was first seen later may have been there already, as when a dump is imported beside older logs.
foreseen AS (
    SELECT number, list(DISTINCT file ORDER BY file) AS files, list(DISTINCT seen_at::VARCHAR ORDER BY seen_at::VARCHAR) AS times
    FROM periods JOIN (SELECT *, min(seen_at) OVER (PARTITION BY cluster) AS watched_since FROM first_specs)
        ON seen_at >= until AND coalesce(created_at < until OR created_at <= watched_since, true)
    GROUP BY ALL
),

shared AS (
    SELECT coalesce(list({'namespace': namespace, 'name': name} ORDER BY namespace, name), []) AS names
    FROM (SELECT namespace, name FROM first_specs GROUP BY ALL HAVING count(cluster) > 1 UNION FROM shared_in_logs)
)

SELECT
    number, periods.since::VARCHAR AS since, until::VARCHAR AS until,
    coalesce(by_period.files, MAP {}) AS files, fingerprint, epoch(first_at) AS first_at,
    coalesce(foreseen.files, []) AS spec_files, coalesce(foreseen.times, []) AS spec_times, shared.names AS shared_names,
    -- Where the data goes on after a period, the period sees it end with itself.
    if(observed_until > until, until, observed_until)::VARCHAR AS observed_until,
    if(as_of > until, until, as_of)::VARCHAR AS as_of,
    if(last_tick >= misdated_since, misdated_since::VARCHAR, NULL) AS misdated_since
FROM periods LEFT JOIN by_period USING (number) LEFT JOIN foreseen USING (number), shared, store_extent, dating
ORDER BY number

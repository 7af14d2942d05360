-- One row per scale set and span in which it took the same jobs. What is changed later says nothing of an earlier job.
WITH revised AS (
    SELECT
        scale_set, cluster, created_at, nth,
        coalesce(time, as_of, '-infinity') AS seen_at,  -- a dump with no time shows how things were left
        {
            'config_url': config_url, 'config_secret': config_secret, 'runner_group': runner_group, 'max_runners': max_runners,
            'labels': runner_labels(coalesce(github_name, name), extra_labels), 'deleted_at': if(change = 'DELETED', time, NULL)
        } AS settings
    FROM scale_set_specs JOIN (SELECT scale_set, name FROM scale_sets) USING (scale_set), extent
),

-- The first sight of an object speaks for the time since it was made. If nobody was watching then, it may have replaced
-- one like it, and speaks for all earlier time.
described AS (
    SELECT
        scale_set, nth, seen_at, unnest(settings), true AS is_described,
        CASE
            WHEN lag(settings) OVER in_order IS NULL THEN
                if(created_at > min(seen_at) OVER (PARTITION BY cluster), least(created_at, seen_at), '-infinity')
            WHEN created_at >= (lag(settings) OVER in_order).deleted_at THEN least(created_at, seen_at)
            ELSE seen_at
        END AS since
    FROM revised
    WINDOW in_order AS (PARTITION BY scale_set ORDER BY seen_at, nth)
    QUALIFY settings IS DISTINCT FROM lag(settings) OVER in_order
),

first_mentions AS (SELECT scale_set, min(coalesce(seen_at, '-infinity')) AS mentioned_at FROM signals GROUP BY ALL),

first_descriptions AS (SELECT scale_set, min(since) AS described_at FROM described GROUP BY ALL),

-- Before that, or with no object at all, only its name is known.
named AS (
    SELECT
        scale_set, runner_labels(name, []) AS labels, false AS is_described,
        coalesce(mentioned_at - look_ahead(), '-infinity') AS since
    FROM scale_sets LEFT JOIN first_mentions USING (scale_set) LEFT JOIN first_descriptions USING (scale_set)
    WHERE described_at IS NULL OR mentioned_at < described_at
)

SELECT
    scale_set, name, config_url, config_secret, runner_group, max_runners, labels, deleted_at, is_described,
    {'since': since, 'until': lead(since) OVER (PARTITION BY scale_set ORDER BY since, is_described, seen_at, nth)} AS span
FROM (FROM described UNION ALL BY NAME FROM named) JOIN (SELECT scale_set, name FROM scale_sets) USING (scale_set)

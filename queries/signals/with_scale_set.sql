-- Adds `scale_set` to rows that have a `subject`: from labels where the object was seen, else from its name.
-- A scale set whose namespace nothing reveals is given by its name alone.
CREATE MACRO with_scale_set(subjected) AS TABLE
WITH subjects AS (
    SELECT DISTINCT cluster, subject FROM query_table(subjected) WHERE subject.name IS NOT NULL
),

hints AS (
    SELECT
        cluster, subject,
        CASE subject.kind
            WHEN 'autoscalinglistener' THEN regexp_replace(subject.name, listener_ending_pattern(), '')
            WHEN 'ephemeralrunner' THEN runner_set_of(subject.name)
            ELSE subject.name
        END AS base,
        if(subject.kind LIKE 'ephemeral%', without_suffix(base), base) AS stem,
        -- A listener lives in the controller's namespace.
        if(subject.kind = 'autoscalinglistener', NULL, subject.namespace) AS home,
        labelled_scale_set
    FROM subjects
    LEFT JOIN object_owners ON owned_name = subject.name AND coalesce(owned_namespace = subject.namespace, true)
),

resolved AS (
    SELECT
        hints.cluster AS resolved_cluster, subject AS resolved_subject,
        CASE
            WHEN count(DISTINCT known.scale_set) = 1 THEN min(known.scale_set)
            -- From 0.15 a runner set has its scale set's whole name, which may be another's with a suffix.
            WHEN count(DISTINCT known.scale_set) FILTER (known.name = base) = 1 THEN min(known.scale_set) FILTER (known.name = base)
            ELSE coalesce(min(labelled_scale_set), concat(min(home) || '/', min(stem)))
        END AS scale_set
    FROM (SELECT *, unnest([base, stem]) AS candidate FROM hints) AS hints
    LEFT JOIN scale_set_names AS known
        ON known.name = coalesce(split_part(labelled_scale_set, '/', 2), candidate)
        AND coalesce(known.namespace = coalesce(split_part(labelled_scale_set, '/', 1), home), true)
        AND coalesce(known.cluster = hints.cluster, true)
    GROUP BY ALL
)

SELECT one.*, resolved.scale_set
FROM query_table(subjected) AS one
LEFT JOIN resolved ON resolved_subject = subject AND resolved_cluster IS NOT DISTINCT FROM one.cluster

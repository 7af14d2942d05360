-- The sightings that this period settles. Repeats of one line fold into first, last and count while their holds overlap.
WITH limits AS (SELECT INTERVAL 5 MINUTE AS near_enough_to_adopt),

neighbours AS (
    SELECT
        *,
        if(time IS NULL, min(proving_set) OVER ever, min(proving_set) OVER nearby) AS first_set,
        if(time IS NULL, max(proving_set) OVER ever, max(proving_set) OVER nearby) AS last_set
    FROM (SELECT *, if(certainty IS NULL, NULL, scale_set) AS proving_set FROM placed_sightings), limits
    WINDOW
        ever AS (PARTITION BY cause),
        nearby AS (PARTITION BY cause ORDER BY time RANGE BETWEEN near_enough_to_adopt PRECEDING AND near_enough_to_adopt FOLLOWING)
),

-- A sighting of unknown scope joins the only scale set that shows the same cause, and adds nothing to its certainty.
adopted AS (
    SELECT * REPLACE (
        if(is_adopted, first_set, scale_set) AS scale_set,
        if(is_adopted, 'scale-set', scope) AS scope,
        if(is_adopted, possible(), certainty) AS certainty
    )
    FROM (SELECT *, scope = 'unknown' AND certainty IS NOT NULL AND job_key IS NULL AND first_set = last_set AS is_adopted FROM neighbours)
    WHERE settles_here(final_at)
),

-- A line that proves a cause does not also support it.
proofs AS (SELECT DISTINCT cause, source, text FROM placed_sightings WHERE certainty IS NOT NULL),

described AS (
    SELECT
        sighting.* EXCLUDE (until),
        sighting.until AS stated_until, fact.complaint, fact.container, coalesce(fact.repeats, 1) AS repeats,
        coalesce(is_echoed(sighting.text), false) AS is_echo,
        -- The sighting that comes first in this order leads: it words the finding, and chooses the remedy.
        {
            'is_less_certain': -certainty, 'lacks_remedy': is_specific IS NOT TRUE, 'lacks_detail': coalesce(sighting.detail, '') = '',
            'is_clean_exit': coalesce(sighting.amount = 0, false), 'is_plain_fact': fact_id IS NOT NULL,
            'time': sighting.time, 'source': sighting.source, 'line': sighting.line, 'signal': sighting.signal
        } AS rank,
        stable_id((
            sighting.signal, sighting.wording, sighting.origin, if(sighting.signal = 'container-failed', sighting.amount, NULL),
            shape(if(sighting.signal IS NOT NULL AND sighting.origin = 'log', coalesce(sighting.detail, ''), sighting.text))
        )) AS quotation_id,
        least(next_clearing_at, if(lasts IS NULL, next_start_at, NULL)) AS next_ending_at
    FROM adopted AS sighting
    LEFT JOIN facts AS fact USING (fact_id)
    LEFT JOIN wordings ON wordings.wording = sighting.wording
    ANTI JOIN proofs ON certainty IS NULL AND proofs.cause = sighting.cause AND proofs.source = sighting.source AND proofs.text = sighting.text
),

spans AS (
    SELECT
        *,
        CASE
            WHEN certainty IS NULL THEN time + longest_pause_in_support()
            ELSE coalesce(stated_until, if(struck_runner IS NULL, time + lasts, time), 'infinity')
        END AS until,
        stable_id((
            cause, certainty IS NULL, scope, cluster, scale_set, component, struck_runner, job_key, quotation_id, time IS NULL,
            if(is_timeless, (source, line, text, runner, pod_uid), NULL),
            if(certainty IS NULL, NULL, (clearing_key, stated_until, next_ending_at))
        )) AS strand
    FROM described
)

SELECT
    cause, scope, cluster, scale_set, component, struck_runner, job_key, quotation_id, signal, origin,
    max(certainty) AS certainty, min(since) AS since, max(time) AS time, max(stated_until) AS until, min(clearing_key) AS clearing_key,
    arg_max_null(next_clearing_at, time) AS seen_clearing_at, arg_max_null(next_start_at, time) AS seen_start_at,
    min({'rank': rank, 'wording': wording, 'complaint': complaint, 'container': container}) AS lead,
    min({'rank': rank, 'detail': detail}) FILTER (detail != '') AS detailed,
    max({'has_pod': pod IS NOT NULL, 'at': coalesce(time, 'infinity'), 'source': source, 'line': line, 'pod': pod, 'namespace': namespace, 'runner': runner}) AS place,
    list(DISTINCT runner) FILTER (runner IS NOT NULL) AS runner_names,
    -- The controller speaks of other pods than its own.
    list(DISTINCT hash(pod_uid)) FILTER (pod_uid IS NOT NULL AND (component != 'controller' OR scope = 'controller')) AS pods,
    list(DISTINCT amount) FILTER (signal IN ('container-failed', 'container-completed', 'sidecar-exited', 'out-of-memory') AND amount IS NOT NULL)
        AS exit_codes,
    min({'is_echo': is_echo, 'time': time, 'source': source, 'line': line, 'pod_uid': pod_uid, 'text': text, 'said_by': said_by})
        FILTER (source IS NOT NULL AND text IS NOT NULL) AS first_line,
    coalesce(list_sum(list_transform(
        list(DISTINCT {'place': hash(source, line, time), 'repeats': repeats}) FILTER (NOT is_echo), lambda one: one.repeats
    )), 0)::BIGINT AS line_count,
    coalesce(sum(repeats) FILTER (is_echo), 0)::BIGINT AS echo_count
FROM with_stretch(spans, INTERVAL 0 SECOND)
GROUP BY cause, scope, cluster, scale_set, component, struck_runner, job_key, quotation_id, signal, origin, strand, stretch

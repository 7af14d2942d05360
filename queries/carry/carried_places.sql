-- Where the stored rows are that state the carried facts, or that an unsettled sighting quotes.
WITH needed AS (FROM facts SEMI JOIN needed_facts USING (fact_id)),

-- A listener's decision is read beside the step and the decision before it.
predecessors AS (
    SELECT previous_fact_id AS fact_id FROM targets SEMI JOIN needed USING (fact_id)
    UNION SELECT previous_fact_id FROM listener_steps SEMI JOIN needed USING (fact_id) WHERE signal = 'target'
),

-- Most of a listener's lines do not name its scale set.
namings AS (
    SELECT max(fact_id) AS fact_id FROM signals, horizon
    WHERE signal = 'listener-scaled' AND seen_at < carries_until AND source IN (SELECT source FROM needed)
    GROUP BY source
),

-- The newest snapshot of an idle runner states all that the older ones did.
repeated AS (
    SELECT source, line, seen_at FROM revisions
    WHERE change = 'LISTED' AND subject.name IN (SELECT runner FROM runners WHERE NOT took_job)
),

of_runners AS (SELECT fact_id FROM facts SEMI JOIN carried_runners USING (runner) ANTI JOIN repeated USING (source, line, seen_at))

SELECT source, line, seen_at AS time FROM facts
WHERE fact_id IN (SELECT fact_id FROM needed UNION FROM predecessors UNION FROM namings UNION FROM of_runners)
UNION
SELECT source, line, time FROM placed_sightings WHERE is_unsettled(final_at) AND fact_id IS NULL

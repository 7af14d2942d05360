-- One row per job that GitHub held back, with the bounds on when its gate opened. GitHub itself never states that time.
CREATE VIEW job_gates AS
-- GitHub calls a gated job `queued` twice: in the moments after it is created, and when it is let through.
WITH limits AS (SELECT INTERVAL 10 SECOND AS announced_within, INTERVAL 1 MINUTE AS longest_usual_delay),

gated AS (
    SELECT
        run_id, job_id, max(time) FILTER (is_at_gate(status)) AS last_gated_at, min(created_at) + announced_within AS announced_until,
        bool_or(is_delivery(capture) OR is_poll(capture)) AS is_followed,
        min(time) FILTER (status = 'queued') AS first_queued_at
    FROM gate_answers, limits
    GROUP BY run_id, job_id, announced_within, longest_usual_delay
    -- If the deliveries from the gate were lost, it shows in a job that was first called queued long after it was created.
    HAVING bool_or(is_at_gate(status))
        OR first_queued_at > min(created_at) + longest_usual_delay
        AND first_queued_at < coalesce(min(if(runner IS NULL, completed_at, started_at)), 'infinity')
),

-- A redelivery has the same capture as the delivery that it repeats.
first_heard AS (SELECT run_id, job_id, capture, min(time) AS time FROM gate_answers WHERE NOT is_at_gate(status) GROUP BY ALL),

-- Only the first proof counts, so that a later one changes nothing.
openings AS (
    SELECT run_id, job_id, min(time) AS open_by
    FROM first_heard JOIN gated USING (run_id, job_id)
    WHERE CASE
        WHEN is_delivery(capture) THEN time > greatest(last_gated_at, announced_until)
        -- A poll's answer is not stored again, and the next poll would show a gate that closed after it.
        WHEN is_poll(capture) THEN time >= coalesce(last_gated_at, time)
        WHEN time IS NULL THEN last_gated_at IS NULL
        ELSE time >= coalesce(last_gated_at, announced_until)
    END
    GROUP BY ALL
)

SELECT run_id, job_id, is_followed, last_gated_at, open_by, openings.job_id IS NULL AS is_closed
FROM gated LEFT JOIN openings USING (run_id, job_id)

-- Whether a job with this status waits for an approval, a timer or its concurrency group.
CREATE MACRO is_at_gate(status) AS status IN ('waiting', 'pending', 'requested', 'action_required')

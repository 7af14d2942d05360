-- The listed jobs that were held up, or came to an odd end.
FROM shown_jobs
WHERE outcome NOT IN ('normal', 'user-failure', 'hosted', 'carried-over', 'no-jobs') AND (NOT is_hosted OR gate_opened_at IS NOT NULL)

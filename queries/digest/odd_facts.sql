-- The complaints that no cause accounts for, with what makes each more or less telling.
WITH unclaimed AS (
    SELECT *, regexp_replace(complaint, no_failure_pattern(), '', 'g') AS words
    FROM complaints
    ANTI JOIN routine_templates USING (scale_set, template)
    ANTI JOIN sightings USING (fact_id)
    ANTI JOIN sightings AS quoted USING (source, line, text)
)

SELECT
    time, scale_set, runner, about_job, template, source, line, pod_uid, text, said_by, repeats, is_foreign, is_in_passed_step, is_echoed(text) AS is_echo,
    level IN ('ERROR', 'FATAL') OR origin = 'object' OR origin = 'event' AND level = 'WARN' OR wording IS NOT NULL AS is_flagged,
    regexp_matches(words, reason_words_pattern()) AS gives_reason,
    regexp_matches(words, failure_words_pattern()) AS tells_of_failure,
    signal IN ('step-failed', 'hooked-step-failed', 'hook-blamed') OR regexp_matches(words, closing_line_pattern()) AS is_closing_line,
    origin = 'log' AND (level IN ('WARN', 'DEBUG') OR regexp_matches(words, warning_pattern())) AS is_warning
FROM unclaimed
WHERE (is_flagged OR gives_reason OR tells_of_failure) IS TRUE AND (wording IS NOT NULL OR NOT regexp_matches(text, not_a_report_pattern()))

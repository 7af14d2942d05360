-- The log lines that can mean something. A routine step gets its row of the wording table here. Any other line gets a
-- `complaint`: the part of it in which a fault is then looked for.
WITH stepped AS (
    SELECT *, if(message IS NULL, step_in_text(text), step_in_message(message, text)) AS step FROM stored_logs
),

-- Materialized, or the filter below would work out each complaint a second time.
complaining AS MATERIALIZED (
    SELECT
        *,
        level IN ('WARN', 'ERROR', 'FATAL') AS is_loud,
        CASE
            WHEN step IS NOT NULL THEN NULL
            WHEN format = 'continuation' THEN if(regexp_matches(text, stack_frame_pattern()), NULL, text)
            WHEN format = 'runner' THEN
                if(is_loud OR regexp_matches(text, runner_trouble_pattern()), text, captured(text, step_error_pattern()))
            WHEN message IS NULL THEN nullif(trim(text), '')
            WHEN is_quiet_fault(message) THEN text
            -- The error, where there is one, tells the cause; the message only says what was being tried.
            WHEN is_loud OR contains(text, '"error":') THEN
                message || ': ' || coalesce(field(text, 'error'), regexp_replace(text, '"stacktrace":.*', ''))
            WHEN regexp_matches(message, failure_words_pattern()) THEN text
            WHEN regexp_matches(logger, legacy_logger_pattern()) THEN message
        END AS complaint
    FROM stepped
)

SELECT * EXCLUDE (is_loud) FROM complaining WHERE step IS NOT NULL OR complaint IS NOT NULL

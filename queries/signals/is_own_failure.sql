-- Whether a signal proves that a step of the workflow itself failed. A hook's failure ends in the same exit code.
CREATE MACRO is_own_failure(signal, strength) AS signal IN ('step-failed', 'hooked-step-failed') AND strength IS NOT NULL

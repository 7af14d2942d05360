-- What ARC's generated names say. Kubernetes draws a five-character suffix from consonants and digits.
CREATE MACRO without_suffix(name) AS regexp_replace(name, '-[bcdfghjklmnpqrstvwxz2456789]{5}$', '');

CREATE MACRO runner_named_in(text) AS
    nullif(regexp_extract(text, '([a-z0-9][a-z0-9.-]*-runner-?[bcdfghjklmnpqrstvwxz2456789]{5})\b', 1), '');

CREATE MACRO component_of_pod(pod, container) AS CASE
    WHEN pod LIKE '%-workflow' THEN 'job-pod'
    WHEN pod LIKE '%-listener' OR container = 'listener' THEN 'listener'
    WHEN pod LIKE '%-runner-_____' OR container = 'runner' THEN 'runner'
    WHEN pod LIKE '%gha-rs-controller%' OR pod LIKE '%gha-runner-scale-set-controller%' OR container = 'manager'
        THEN 'controller'
END;

-- A value by its key, in JSON, in JSON held in a string, or in logfmt. `key` must be a constant.
CREATE MACRO field(text, key) AS nullif(
    replace(regexp_replace(
        regexp_extract(text, '(?:^|[\s"{,])' || key || '\\?"?[=:]\s?("(?:[^"\\]|\\.)*"?|[^\s,}\\]+)', 1), '^"|"$', '', 'g'
    ), '\"', '"'), ''
);

CREATE MACRO number_field(text, key) AS
    try_cast(regexp_extract(text, '(?:^|[\s"{,])' || key || '\\?"?[=:]\s*(-?\d+)', 1) AS BIGINT);

CREATE MACRO captured(text, pattern) AS nullif(regexp_extract(text, pattern, 1), '');

-- Faults that ARC reports once, at INFO level, and that then last for days.
CREATE MACRO is_lasting_fault(message) AS message IN (
    'Creating a new AutoscalingListener is waiting for the running and pending runners to finish. Waiting for the running and pending runners to finish:',
    'Autoscaling runner set version doesn''t match the build version. Deleting the resource.'
);

-- All the faults that ARC reports below ERROR level.
CREATE MACRO is_quiet_fault(message) AS
    message LIKE 'Creating a new AutoscalingListener is waiting%'
    OR message LIKE 'Latest runner set spec hash does not match%Waiting%'
    OR message LIKE 'Ephemeral runner set spec changed but%'
    OR message LIKE 'Autoscaling runner set version doesn%'
    OR message LIKE 'EphemeralRunner has failed more than%'
    OR message LIKE 'Observed a panic%'
    OR message LIKE 'Pod has a failed init container%'
    OR message LIKE 'Pod is in failed phase%'
    OR message LIKE 'Pod set the termination phase%'
    OR message LIKE 'Ephemeral runner container failed%'
    OR message LIKE 'Updating ephemeral runner status to Outdated%'
    OR message LIKE 'Autoscaling runner set is in outdated phase%'
    OR message LIKE 'Ephemeral runner set is outdated%'
    OR message LIKE 'Listener pod is evicted%'
    OR message = 'retrying request';

-- The controller logs a returned error a second time, and the runner logs what it prints.
CREATE MACRO is_echoed(text) AS contains(text, 'Reconciler error') OR contains(text, 'Terminal] WRITE ');

-- An error in removing a finished runner delays no new one.
CREATE MACRO is_clean_up(text) AS regexp_matches(text, '(?i)clean up runner|remove (the |ephemeral )?runners? from|delete idle runners');

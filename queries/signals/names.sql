-- What ARC's generated names say.
CREATE MACRO without_suffix(name) AS regexp_replace(name, name_suffix_pattern() || '$', '');

CREATE MACRO runner_named_in(text) AS nullif(regexp_extract(text, runner_name_pattern()), '');

CREATE MACRO runner_set_of(runner) AS regexp_replace(runner, runner_ending_pattern(), '');

CREATE MACRO bears_name_of(scale_set, name) AS name = regexp_extract(scale_set, '[^/]*$');

CREATE MACRO runner_of(pod) AS regexp_replace(pod, job_pod_ending_pattern(), '');

CREATE MACRO component_of_pod(pod, container) AS CASE
    WHEN regexp_matches(pod, job_pod_ending_pattern()) THEN 'job-pod'
    WHEN regexp_matches(pod, listener_pod_pattern()) OR container = 'listener' THEN 'listener'
    WHEN regexp_matches(pod, runner_pod_pattern()) OR container = 'runner' THEN 'runner'
    WHEN regexp_matches(pod, controller_pod_pattern()) OR container = 'manager' THEN 'controller'
END

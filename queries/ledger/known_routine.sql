-- The lines, as templates, that each scale set's runners are known to print on their way to a successful job.
SELECT DISTINCT scale_set, template FROM digested_routine_templates

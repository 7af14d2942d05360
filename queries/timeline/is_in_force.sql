-- Whether a row of scale_set_versions, given by its `span`, holds at a moment. Where that is unknown, the last one does.
CREATE MACRO is_in_force(span, moment) AS coalesce(span.since <= moment, true) AND (span.until IS NULL OR (moment < span.until) IS TRUE)

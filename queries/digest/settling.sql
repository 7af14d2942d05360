-- Whether a later period will settle what is final at this moment, and whether this period does.
CREATE MACRO is_unsettled(final_at) AS final_at >= (SELECT settles_until FROM horizon WHERE isfinite(until));

CREATE MACRO settles_here(final_at) AS final_at >= (SELECT settles_since FROM horizon) AND is_unsettled(final_at) IS NOT TRUE

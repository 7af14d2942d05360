-- The changes of specs and versions that were made in this period.
SELECT scale_set, time, before, after FROM spec_changes WHERE settles_here(time)

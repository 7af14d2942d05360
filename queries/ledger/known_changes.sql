-- Each change of a scale set's spec or of the controller's version.
SELECT scale_set, time, before, after FROM digested_settled_changes ORDER BY time

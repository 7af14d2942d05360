-- The spans without a listener that end in this period.
SELECT scale_set, since, until FROM listener_absences WHERE settles_here(until)

-- The jobs of the run that was named. There are none if no run was.
FROM asked_jobs WHERE (SELECT names_run FROM asked)

-- One row per piece of evidence, once every cause has run. A row without a confidence only supports the others.
CREATE VIEW sightings AS FROM cause_output

-- The story with no line folded.
CREATE VIEW whole_story AS SELECT *, 1 AS count, time AS last_time FROM story

-- Which of a failed container's lines are quoted as its last words, and how many.
CREATE MACRO can_be_last_word(text, format) AS regexp_matches(text, '\S') AND format IS DISTINCT FROM 'continuation' AND NOT is_echoed(text);

CREATE MACRO most_last_words() AS 3

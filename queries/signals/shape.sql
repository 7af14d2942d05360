-- A text without the times, ids and generated names by which its repeats differ.
CREATE MACRO shape(text) AS regexp_replace(text, name_suffix_pattern() || '\b|[0-9A-Fa-f:-]*\d[0-9A-Fa-f:-]*', '#', 'g');

-- Errors nest from the outside in, so two lines that end alike tell of the same fault.
CREATE MACRO template_of(detail, complaint) AS shape(right(coalesce(nullif(detail, ''), complaint), 120))

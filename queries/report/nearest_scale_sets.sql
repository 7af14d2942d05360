-- For each label that no scale set serves, the scale set whose name comes closest. Only beside it can that be shown.
WITH thresholds AS (SELECT 2 AS most_edits_in_a_typo),

unserved AS (
    SELECT labels[-1] AS label FROM asked_jobs WHERE scale_set IS NULL AND NOT has_started AND NOT is_hosted
),

described AS (SELECT scale_set, labels[1] AS meant FROM scale_sets WHERE is_described),

compared AS (
    SELECT *, damerau_levenshtein(meant, plain_label(label)) AS edits FROM unserved, described
)

SELECT label, scale_set, meant, edits > 0 AND edits <= most_edits_in_a_typo AS is_typo
FROM compared, thresholds
QUALIFY row_number() OVER (PARTITION BY label ORDER BY edits, scale_set) = 1

-- Whether a row of this time is shown by this part of a case, and by no other. The last part shows what has no time.
CREATE MACRO is_shown(moment) AS coalesce(
    moment >= (SELECT since FROM shown) AND moment < (SELECT until FROM shown), (SELECT shows_undated FROM shown)
)

-- Every row of one of a part's tables, whichever scale set it is about: the anonymizer learns its names from these.
FROM stored_$table

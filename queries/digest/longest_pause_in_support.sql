-- Lines that only support a cause are one run of repeats until they pause for this long.
CREATE MACRO longest_pause_in_support() AS INTERVAL 1 MINUTE

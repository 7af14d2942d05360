"""The formats in which programs write a log line. `lines` finds each line's format and reads it."""

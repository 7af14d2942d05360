"""Everything that a person sees. Text from a log stays text in each format."""

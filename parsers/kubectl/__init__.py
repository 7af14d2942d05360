"""What kubectl prints for people, `describe` output and `get` tables, back to objects and events."""

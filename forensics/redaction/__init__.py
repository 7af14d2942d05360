"""Removes secrets from rows before they are stored, and from text before it is shown."""

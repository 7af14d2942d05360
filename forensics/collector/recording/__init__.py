"""Stores what was read and what was missed, and finds where an earlier collector stopped."""

"""Replays each scale set's jobs under other limits."""

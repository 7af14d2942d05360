"""Digests a store a period at a time, so that a question reads what was worked out and not every row again."""

"""Reads ARC's logs, objects and events from a cluster, and records what it could and could not see."""

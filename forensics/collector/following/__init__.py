"""Follows each container's log across connections, restarts and rotations, keeping every line once."""

"""Asks GitHub about runs and jobs."""

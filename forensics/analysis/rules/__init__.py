"""Reads the cause files and the wording table."""

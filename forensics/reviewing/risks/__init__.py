"""Finds the risks in a fleet's settings."""

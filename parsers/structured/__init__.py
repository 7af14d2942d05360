"""Finds JSON and YAML among a page's lines, and tells whether it holds objects, jobs or exported logs."""

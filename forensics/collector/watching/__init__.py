"""Lists and watches objects and events wherever the collector's rights reach, and keeps those that concern ARC."""

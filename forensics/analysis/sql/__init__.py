"""Runs the library in queries/ on DuckDB. It knows no relation by name."""

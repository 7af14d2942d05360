"""How the reading commands fare on a large fleet that keeps failing. Run it with `python -m benchmarks.fleet`."""

"""How `explain` scales with a fleet's store. Run it with `python -m benchmarks.fleet`."""

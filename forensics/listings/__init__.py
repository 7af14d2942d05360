"""What `logs` and `timeline` print."""

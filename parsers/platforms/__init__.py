"""Opens the envelopes that log platforms and shippers put around a line, in JSON or CSV."""

"""Records Actions Runner Controller and explains why a run waited or failed.

The public surface is the command line, its JSON and the documented SQL views. No module is a public API.
"""

__version__ = "0.1.0"

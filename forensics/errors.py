class ForensicsError(Exception):
    """A failure that the user can act on. Its message is one line: the cause, then the way out."""

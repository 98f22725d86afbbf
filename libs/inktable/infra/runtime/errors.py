"""Failures that are the operator's to fix."""


class StartupError(Exception):
    """The server cannot start. The message is one line for the operator, and is printed with no traceback."""

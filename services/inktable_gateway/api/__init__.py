"""The handlers of the public unary calls."""

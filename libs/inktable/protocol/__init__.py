"""What the server and the SDK share: refusals, limits, field checks, encodings and the table of RPCs."""

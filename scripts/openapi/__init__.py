"""Writes the OpenAPI document from the public protos.

It is OpenAPI 3.0, because every common generator reads that, and many still mishandle 3.1.
"""

"""Notices that the gateway is near its capacity, and refuses newcomers."""

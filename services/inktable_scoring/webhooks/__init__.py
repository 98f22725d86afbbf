"""Webhooks: results, posted to a platform's own server."""

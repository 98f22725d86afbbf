"""Checks of the URLs from which the server fetches what it then trusts."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

_URL = re.compile(r"https?://[!-~]{1,2000}")


def is_secure_url(url: str) -> bool:
    """Whether this is an https URL, or an http one on loopback, with no password in it."""
    try:
        parts = urlsplit(url)
        if not _URL.fullmatch(url) or not parts.hostname or parts.port == 0 or "@" in parts.netloc:
            return False
    except ValueError:
        return False
    return parts.scheme == "https" or is_loopback_url(url)


def is_loopback_url(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

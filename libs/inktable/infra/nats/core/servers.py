"""The NATS servers that a URL names, and those that their cluster tells of."""

import random
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"nats": 4222, "tls": 4222, "ws": 80, "wss": 443}


def without_password(url: str) -> str:
    return ",".join(server.rpartition("@")[2] for server in re.split(r",(?=\w+://)", url))


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    # The name that its certificate must have.
    tls_name: str = field(compare=False)
    # The fields of CONNECT that log in.
    credentials: dict[str, str] = field(compare=False, repr=False)
    # Empty unless it is reached through a WebSocket.
    websocket_url: str = field(default="", compare=False)


class Servers:
    def __init__(self, url: str) -> None:
        """Raises ValueError for a bad URL. Commas separate servers."""
        self._named = [_parse(each) for each in url.split(",")]
        self._discovered: list[Server] = []

    def in_order(self, leaving: Server | None) -> list[Server]:
        """A random order spreads the replicas over the servers. The one that is being left comes last."""
        servers = [each for group in (self._named, self._discovered) for each in random.sample(group, len(group))]
        return sorted(servers, key=lambda server: server == leaving)

    def discover(self, told_by: Server, addresses: Iterable[str]) -> None:
        """Notes the cluster's current members, each given as HOST:PORT. They take the teller's credentials."""
        self._discovered = []
        scheme = urlsplit(told_by.websocket_url).scheme or "nats"
        for address in addresses:
            with suppress(ValueError):
                if (server := _parse(f"{scheme}://{address}")) not in self._named:
                    tls_name = told_by.tls_name if _is_ip(server.host) else server.host
                    self._discovered.append(replace(server, tls_name=tls_name, credentials=told_by.credentials))


def _parse(url: str) -> Server:
    parts = urlsplit(url if "://" in url else f"nats://{url}")
    try:
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme, 0)
    except ValueError:  # Its text would quote part of a password that has a slash or a comma.
        raise ValueError("the port is not valid") from None
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
        raise ValueError("a URL must be like nats://host:port or tls://host:port")
    credentials = {}
    if parts.username is not None:
        user, password = parts.username, parts.password
        credentials = {"auth_token": user} if password is None else {"user": user, "pass": password}
    public = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return Server(parts.hostname, port, parts.hostname, credentials, public if parts.scheme.startswith("ws") else "")


def _is_ip(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True

"""Keeps webhooks away from the server's own machine and network."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from inktable.protocol.refusal import Refusal, invalid
from inktable_scoring.webhooks import limits

Address = IPv4Address | IPv6Address

# IPv4-mapped and NAT64 addresses, which stand for the IPv4 address in their last 32 bits.
_CARRYING_IPV4 = [ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96")]
_IPV6_UNICAST = ip_network("2000::/3")
# These are not public, though some Python versions call them global. The first is Azure's platform address.
_ALSO_REFUSED = [
    ip_network(network)
    for network in ("168.63.129.16/32", "192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")
]


class NotAllowed(OSError):
    pass


def is_public(address: Address) -> bool:
    if any(address in network for network in _CARRYING_IPV4):
        address = IPv4Address(address.packed[-4:])
    if isinstance(address, IPv6Address) and (address not in _IPV6_UNICAST or address.scope_id):
        return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _ALSO_REFUSED)


class Resolver(AbstractResolver):
    """The system's resolver, on threads of its own, so that a name server that hangs holds up no other work."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2 * limits.WEBHOOKS, "webhook-look-up")

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_UNSPEC) -> list[ResolveResult]:
        loop, numeric = asyncio.get_running_loop(), socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        found = await loop.run_in_executor(self._threads, socket.getaddrinfo, host, port, family, socket.SOCK_STREAM)
        return [
            ResolveResult(hostname=host, host=str(address[0]), port=port, family=kind, proto=proto, flags=numeric)
            for kind, _, proto, _, address in found
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class Guard:
    def __init__(self, *, allow_private: bool, resolver: AbstractResolver | None = None) -> None:
        self._allow_private = allow_private
        self.resolver = resolver or Resolver()

    async def check(self, text: str) -> None:
        """Refuses a URL that is not allowed, so that creating the webhook gives a clear error.

        What a name resolves to can change later, so the real protection is `open_socket`.
        """
        host = _host_in(text)
        address = _address_in(host)
        if not self._allow_private:
            if host.rstrip(".").rpartition(".")[2] == "localhost":
                raise _not_allowed()
            if not all(map(is_public, [address] if address else await self._look_up(host))):
                raise _not_allowed()
        if isinstance(address, IPv4Address) and host != str(address):
            raise invalid("url", f"spell its address as {address}")

    def open_socket(self, target: tuple[Any, ...]) -> socket.socket:
        """Makes the socket for each connection, or refuses the resolved address that it is about to connect to."""
        family, kind, proto, _, (host, *_) = target
        if not self._allow_private and not is_public(ip_address(host)):
            raise NotAllowed
        return socket.socket(family, kind, proto)

    async def _look_up(self, host: str) -> list[Address]:
        with suppress(OSError, UnicodeError):
            async with asyncio.timeout(limits.LOOK_UP_S):
                if found := await self.resolver.resolve(host, 0, socket.AF_UNSPEC):
                    return [ip_address(each["host"]) for each in found]
        raise invalid("url", "have a host name that can be looked up")


def _host_in(text: str) -> str:
    """Checks the URL's form, and returns its host in ASCII, as the sender will read it."""
    if len(text) > limits.URL_CHARS:
        raise invalid("url", f"have at most {limits.URL_CHARS} characters", max=limits.URL_CHARS)
    with suppress(ValueError):
        url = URL(text)
        if text.isprintable() and " " not in text and url.scheme in ("http", "https") and url.raw_host and url.port:
            if url.raw_user is not None or url.raw_password is not None:
                raise invalid("url", "have no user name or password")
            return url.raw_host
    raise invalid("url", "be an http or https address, such as https://example.com/results")


def _address_in(host: str) -> Address | None:
    """The IP address that a host spells, or None for a name.

    It also reads the old spellings of IPv4, such as 127.1, 0x7f000001 and 2130706433.
    """
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.rstrip(".")))
    return None


def _not_allowed() -> Refusal:
    return Refusal("TARGET_NOT_ALLOWED", "The address is not a public one, and this server sends webhooks to no other.")
